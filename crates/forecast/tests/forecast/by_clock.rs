use std::collections::BTreeSet;

use linkcast_forecast::backtest::{Setup, Trial, cuts};
use linkcast_forecast::{Episode, Forecaster, Past, probabilities_after_a_pause};
use linkcast_network::{Network, Zone, Zones, random, synthetic};

const DAY: i64 = 86_400;
const HOUR: i64 = 3600;

/// On each day, from 9 to 17, so many random pairs of twelve people meet every hour.
fn office(pairs_per_hour: impl Fn(i64) -> u64, days: i64) -> Network {
    let hours = (0..days).flat_map(|day| (9..17).map(move |hour| day * DAY + hour * HOUR));
    Network::from_rows(hours.flat_map(|time| {
        let first = random::derive(1, time as u64) % 12;
        (1..=pairs_per_hour(time / DAY)).map(move |other| (time, first, (first + other) % 12))
    }))
}

fn forecast(network: &Network, ahead: i64, members: usize) -> Vec<Vec<Episode>> {
    let zones = Zones::default();
    let past = Past::whole(network, &zones);
    Forecaster::new(past, past.latest() + ahead).trajectories(members, 0)
}

fn times(episodes: &[Episode], resolution: i64) -> Vec<i64> {
    episodes.iter().flat_map(|episode| episode.times(resolution)).collect()
}

#[test]
fn weekends_stay_empty_once_they_have_been_seen() {
    let network = office(|day| if day % 7 < 5 { 3 } else { 0 }, 26);
    let times = times(&forecast(&network, 3 * DAY, 1)[0], HOUR);
    assert!(
        times.iter().all(|time| time / DAY == 28) && (22..=26).contains(&times.len()),
        "{times:?}"
    );
}

#[test]
fn the_level_follows_a_lasting_change() {
    let network = office(|day| if day < 14 { 10 } else { 1 }, 42);
    let totals =
        forecast(&network, 7 * DAY, 21).into_iter().map(|member| times(&member, HOUR).len());
    let mut totals = Vec::from_iter(totals);
    totals.sort_unstable();
    assert!((48..=68).contains(&totals[10]) && totals[0] < totals[20], "{totals:?}");
}

#[test]
fn one_day_of_past_gives_nothing_at_hours_it_never_saw() {
    for member in forecast(&office(|_| 4, 1), DAY, 10) {
        let times = times(&member, HOUR);
        assert!(
            !times.is_empty()
                && times.iter().all(|time| (DAY + 9 * HOUR..DAY + 17 * HOUR).contains(time))
        );
    }
}

#[test]
fn days_follow_the_clock_on_the_wall() {
    let earlier = office(|_| 2, 6);
    // The clocks go forward for the last two days, whose 9:00 is an hour sooner in absolute time.
    let network = Network::from_rows(
        earlier.rows().map(|(time, a, b)| (if time < 4 * DAY { time } else { time - HOUR }, a, b)),
    );
    let zones = Zones::from_iter([Zone { until: 4 * DAY, ahead: -HOUR }]);
    let past = Past::whole(&network, &zones);
    let all = Forecaster::new(past, past.latest() + DAY).trajectories(20, 0).concat();
    assert_eq!(
        BTreeSet::from_iter(times(&all, HOUR).iter().map(|time| time % DAY / HOUR)),
        (8..16).collect()
    );
}

#[test]
fn trajectories_have_real_durations_and_new_pairs_and_ignore_empty_steps() {
    let network = synthetic::network(60, 4000, 2);
    let members = forecast(&network, DAY, 5);
    assert!(members == forecast(&network.with_empty_steps(), DAY, 5));
    let (all, zones) = (members.concat(), Zones::default());
    let real = linkcast_forecast::Rhythm::of(&Past::whole(&network, &zones));
    let real_length =
        network.snapshots().contact_count() as f64 / real.durations.iter().sum::<f64>();
    let length = times(&all, 20).len() as f64 / all.len() as f64;
    assert!((length / real_length - 1.0).abs() < 0.15, "{length} against {real_length}");
    assert!(all.iter().any(|episode| !network.links().contains(&episode.pair)));
}

#[test]
fn one_persons_pairs_are_those_of_the_whole_list() {
    let (network, zones) = (synthetic::network(30, 4000, 2), Zones::default());
    let past = Past::whole(&network, &zones);
    let forecaster = Forecaster::new(past, past.latest() + DAY);
    let (all, of_one) = (forecaster.pairs(None, usize::MAX), forecaster.pairs(Some(7), usize::MAX));
    assert_eq!((all.len(), of_one.len()), (30 * 29 / 2, 29));
    assert!(all.is_sorted_by(|a, b| a.probability >= b.probability));
    for one in of_one {
        let same = all
            .iter()
            .find(|each| each.pair.contains(&7) && each.pair.contains(&one.pair[1]))
            .unwrap();
        assert!((same.probability - one.probability).abs() < 1e-9 && same.has_met == one.has_met);
    }
    assert!(
        (all.iter().map(|each| each.contacts).sum::<f64>() / forecaster.expected_contacts() - 1.0)
            .abs()
            < 1e-6
    );
}

#[test]
fn a_forecast_from_a_cut_cannot_see_past_it() {
    let (zones, network) = (Zones::default(), office(|_| 3, 6));
    let changed =
        Network::from_rows(network.rows().filter(|&(time, a, _)| time < 4 * DAY || a != "1"));
    let trial = |network: &Network| {
        Trial::at(
            &Past::whole(network, &zones),
            Setup { cut: 4 * DAY, ahead: DAY, members: 4, transmission: 0.1, seed: 0 },
            Vec::new(),
        )
    };
    let [one, other] = [&network, &changed].map(trial);
    assert!(one.real.contacts > other.real.contacts);
    assert_eq!(format!("{:?}", one.forecast.members), format!("{:?}", other.forecast.members));
}

#[test]
fn repeating_a_past_that_repeats_has_no_error() {
    let hours =
        (0..5).flat_map(|day| (9..17).map(move |hour| (day * DAY + hour * HOUR, hour, hour + 1)));
    let (network, zones) = (Network::from_rows(hours), Zones::default());
    let past = Past::whole(&network, &zones);
    let moments = cuts(&past, DAY, 9, None);
    assert_eq!(moments, [0, 1, 2, 3].map(|day| day * DAY + 17 * HOUR));
    let Trial { repeated, real, .. } = Trial::at(
        &past,
        Setup { cut: moments[3], ahead: DAY, members: 2, transmission: 1.0, seed: 0 },
        Vec::new(),
    );
    assert_eq!(
        (repeated.scores.volume, repeated.scores.brier, repeated.precision),
        (0.0, 0.0, 1.0)
    );
    // Along this chain of nine, a case reaches the one before it and all after it.
    assert!((real.reach - (9 + 8 + 36) as f64 / 81.0).abs() < 1e-12);
}

#[test]
fn the_evenings_last_pairs_are_not_likely_in_the_morning() {
    let (network, zones) = (office(|_| 2, 12), Zones::default());
    let past = Past::whole(&network, &zones);
    let morning = probabilities_after_a_pause(&past, 12 * DAY + 9 * HOUR, 2).unwrap();
    assert!(morning.iter().all(|&probability| probability < 0.3));
    assert!((morning.iter().sum::<f64>() - 2.0).abs() < 1e-9);
    assert!(probabilities_after_a_pause(&past, past.latest() + HOUR, 2).is_none());
}

#[test]
fn half_of_the_members_take_a_first_weekend_off() {
    let active = |days: i64, members: usize| {
        forecast(&office(|_| 3, days), DAY, members)
            .iter()
            .filter(|member| !member.is_empty())
            .count()
    };
    assert_eq!([active(4, 10), active(5, 10), active(5, 1), active(6, 10)], [10, 5, 1, 10]);
}

#[test]
fn a_day_that_is_half_over_does_not_raise_its_afternoons_odds() {
    let (network, zones) = (office(|_| 1, 14), Zones::default());
    let past = Past::whole(&network, &zones);
    let (mut expected, mut met) = (0.0, 0.0);
    for day in 1..14 {
        let setup = Setup {
            cut: day * DAY + 13 * HOUR,
            ahead: 4 * HOUR,
            members: 1,
            transmission: 0.1,
            seed: 0,
        };
        for tenth in Trial::at(&past, setup, Vec::new()).reliability {
            (expected, met) = (expected + tenth.expected, met + tenth.met);
        }
    }
    assert!((0.7..1.3).contains(&(expected / met)), "{expected} against {met}");
}

#[test]
fn groups_stay_groups() {
    // Each day, sixty people sit down anew at tables of four.
    let network = Network::from_rows((0..4).flat_map(|day| {
        let mut seats = Vec::from_iter(0..60_u64);
        seats.sort_by_key(|&person| random::derive(day as u64, person));
        let pairs = Vec::from_iter(
            (0..60)
                .flat_map(|a| (a / 4 * 4..a).map(move |b| (a, b)))
                .map(|(a, b)| (seats[a], seats[b])),
        );
        (9..17).flat_map(move |hour| {
            pairs.clone().into_iter().map(move |(a, b)| (day * DAY + hour * HOUR, a, b))
        })
    }));
    let pairs =
        BTreeSet::from_iter(forecast(&network, DAY, 1)[0].iter().map(|episode| episode.pair));
    let closed = |&[a, b]: &[u32; 2]| {
        (b..60).filter(|&c| pairs.contains(&[a, c]) && pairs.contains(&[b, c])).count()
    };
    // Fifteen tables make 60 triangles, and pairs at random about four.
    let triangles: usize = pairs.iter().map(closed).sum();
    assert!((45..=80).contains(&triangles), "{triangles}");
}
