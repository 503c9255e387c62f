use linkcast_forecast::{ExpectedSteps, Past};
use linkcast_network::{Network, Zones};

const DAY: i64 = 86_400;

/// Three days of one-minute steps from 9 to 17, with three contacts a step from noon and one before.
fn office() -> Network {
    let times = (0..3).flat_map(|day| (9 * 60..17 * 60).map(move |minute| day * DAY + minute * 60));
    Network::from_rows(times.flat_map(|time| {
        (1..=if time % DAY < 12 * 3600 { 1 } else { 3 }).map(move |other| (time, 0, other))
    }))
}

fn after(network: &Network) -> ExpectedSteps {
    ExpectedSteps::after(&Past::whole(network, &Zones::default()))
}

#[test]
fn the_night_is_skipped_and_the_day_keeps_its_shape() {
    let network = office();
    let steps: Vec<_> = after(&network).take(481).collect();
    assert_eq!(steps[0], (3 * DAY + 9 * 3600, 1));
    assert_eq!(steps[479], (3 * DAY + 17 * 3600 - 60, 3));
    assert_eq!(steps[480].0, 4 * DAY + 9 * 3600);
    assert_eq!(steps[..480].iter().map(|step| step.1).sum::<usize>(), 180 + 3 * 300);
}

#[test]
fn a_kept_night_has_empty_steps() {
    let network = office().with_empty_steps();
    let counts: Vec<_> = after(&network).take(961).map(|step| step.1).collect();
    assert_eq!((counts[..960].iter().sum::<usize>(), counts[960]), (0, 1));
}

#[test]
fn the_recent_level_fades_into_the_usual_one() {
    let network = Network::from_rows((0..2000).flat_map(|step| {
        (1..=if step < 1980 { 2 } else { 12 }).map(move |other| (step, 0, other))
    }));
    let counts: Vec<_> = after(&network).take(400).map(|step| step.1).collect();
    assert!(counts[0] == 12 && counts[399] <= 3, "{counts:?}");
}

#[test]
fn a_weekend_does_not_thin_the_next_day() {
    let contacts_tomorrow = |days: [i64; 2]| {
        let times = days
            .into_iter()
            .flat_map(|day| (9 * 60..17 * 60).map(move |minute| day * DAY + minute * 60));
        let network = Network::from_rows(times.map(|time| (time, 0, 1)));
        let tomorrow = after(&network).take_while(|step| step.0 < (days[1] + 2) * DAY);
        tomorrow.map(|step| step.1).sum::<usize>()
    };
    assert_eq!([[0, 1], [0, 3], [-9000, 30]].map(contacts_tomorrow), [480; 3]);
}

#[test]
fn wide_steps_keep_every_hour_that_was_always_busy() {
    let network = Network::from_rows(
        (0..2).flat_map(|day| (9..17).map(move |hour| (day * DAY + hour * 3600 + 60, 0, 1))),
    );
    let hours: Vec<_> = after(&network).take(9).map(|step| step.0 / 3600 - 48).collect();
    assert_eq!(hours, [9, 10, 11, 12, 13, 14, 15, 16, 33]);
}

#[test]
fn later_steps_change_nothing() {
    let (network, zones) = (office(), Zones::default());
    let past = Network::from_rows(network.rows().take_while(|row| row.0 < network.times()[700]));
    let from_the_whole = ExpectedSteps::after(&Past::before(&network, &zones, 700));
    assert!(from_the_whole.take(900).eq(after(&past).take(900)));
}
