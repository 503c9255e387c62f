use linkcast_forecast::backtest::{Attempt, CLASSES, Reliability, Summary, Trial};
use linkcast_io::format_time;
use linkcast_network::Clock;
use linkcast_tables::{Key, Measure};

use crate::data::minutes;
use crate::kind::Sheets;
use crate::kinds::long_term::REAL;
use crate::kinds::long_term::measures::{REACH, REAL_REACH, SPREAD_ERROR};
use crate::kinds::rhythm::{DEGREE, DURATION, NOVELTY, SHARE};
use crate::{Contender, Layout};

const VOLUME: &str = "_volume";
const RELIABILITY: &str = "_reliability";
const DURATIONS: &str = "_durations";
const DEGREES: &str = "_degrees";

pub static VOLUME_ERROR: Measure = Measure::new("volume_error", "Error by the hour", "The error in each hour's number of contacts, summed, as a share of the real total. For an ensemble it is the continuous ranked probability score.").lower_is_better();
pub static BRIER: Measure = Measure::new("brier", "Brier score", "The squared error in whether each pair meets, from the share of members in which it does. Forecasting no meeting at all gives 1.").lower_is_better();
static PAIR_PRECISION: Measure = Measure::new("pair_precision", "Precision of pairs", "The average precision of the pairs' probabilities; for repeating the past, of their past contacts; for a model, of its forecast ones.").higher_is_better();
static MISSED: Measure = Measure::new(
    "missed",
    "Totals missed",
    "The share of cuts whose real number of contacts lay outside the range of the members.",
)
.lower_is_better();
static TOTAL: Measure = Measure::new(
    "total",
    "Contacts ahead",
    "The contacts within the horizon, as the mean over cuts and members.",
);
static CUTS: Measure =
    Measure::new("cuts", "Cuts", "The earlier moments from which a forecast was tried.");
static IN_PERIOD: Measure = Measure::new("volume", "Contacts per period", "The contacts in an hour, or in a 24th of a very short or long horizon. The range is that of the members.").with_interval();
static PROBABILITY: Measure = Measure::new(
    "probability",
    "Forecast probability",
    "The mean probability of the pairs in one tenth of the scale.",
);
static SHARE_MET: Measure = Measure::new(
    "share_met",
    "Share that met",
    "Of the pairs in one tenth of the scale. It equals their probability if the forecast is calibrated.",
);
static PAIRS: Measure = Measure::new("pairs", "Pairs", "");

/// What is told of the real and of the forecast contacts alike, from a summary and a step's minutes.
type Figure = (&'static Measure, fn(&Summary, f64) -> f64);
static FIGURES: [Figure; 4] = [
    (&TOTAL, |summary, _| summary.contacts),
    (&DURATION, |summary, step| summary.duration() * step),
    (&DEGREE, |summary, _| summary.degree()),
    (&NOVELTY, |summary, _| summary.novelty()),
];

fn real(measure: &Measure) -> Measure {
    Measure {
        name: format!("real_{}", measure.name).into(),
        label: format!("{}, real", measure.label).into(),
        meaning: "".into(),
        ..measure.clone()
    }
}

fn plain_spread_error() -> Measure {
    Measure { has_interval: false, ..SPREAD_ERROR.clone() }
}

pub fn layouts() -> Vec<Layout> {
    let figures: Vec<Measure> =
        FIGURES.iter().flat_map(|&(measure, _)| [measure.clone(), real(measure)]).collect();
    vec![
        Layout::new("", &["strategy"], &[&VOLUME_ERROR, &BRIER, &PAIR_PRECISION, &MISSED])
            .and(&figures)
            .and([&REACH, &REAL_REACH, &plain_spread_error(), &CUTS]),
        Layout::new(VOLUME, &["strategy", "cut_time", "hours_ahead"], &[&IN_PERIOD]),
        Layout::new(RELIABILITY, &["tenth"], &[&PROBABILITY, &SHARE_MET, &PAIRS]),
        Layout::new(DURATIONS, &["strategy", "minutes"], &[&SHARE]),
        Layout::new(DEGREES, &["strategy", "partners"], &[&SHARE]),
    ]
}

/// The mean of the values that are defined.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let defined: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    defined.iter().sum::<f64>() / defined.len() as f64
}

pub fn add(trials: &[&Trial], contenders: &[Contender], clock: &Clock, sheets: &mut Sheets<'_>) {
    let named = |strategy: &str| vec![Key::new("strategy", strategy)];
    let real: Vec<&[Summary]> =
        trials.iter().map(|trial| std::slice::from_ref(&trial.real)).collect();
    add_details(&named(REAL), trials, &real, clock, sheets);
    let of_models = contenders.iter().flat_map(|model| {
        model.strategies.iter().map(|strategy| [model.keys(), named(strategy.name)].concat())
    });
    for (at, keys) in [named("replay"), named("sampled")].into_iter().chain(of_models).enumerate() {
        let attempts = trials.iter().filter_map(|trial| {
            [&trial.repeated, &trial.forecast].into_iter().chain(&trial.others).nth(at)
        });
        let attempts: Vec<&Attempt> = attempts.collect();
        add_main(&keys, trials, &attempts, clock, sheets);
        add_details(
            &keys,
            trials,
            &Vec::from_iter(attempts.iter().map(|attempt| &attempt.members[..])),
            clock,
            sheets,
        );
    }
    for tenth in (0..10).filter(|_| sheets.wants(RELIABILITY)).collect::<Vec<usize>>() {
        let total = |part: fn(&Reliability) -> f64| {
            trials.iter().map(|trial| part(&trial.reliability[tenth])).sum::<f64>()
        };
        let pairs = total(|each| each.pairs);
        sheets
            .row(RELIABILITY, &[])
            .key("tenth", tenth + 1)
            .set(&PROBABILITY, total(|each| each.expected) / pairs)
            .set(&SHARE_MET, total(|each| each.met) / pairs)
            .set(&PAIRS, pairs as usize);
    }
}

fn add_main(
    keys: &[Key],
    trials: &[&Trial],
    attempts: &[&Attempt],
    clock: &Clock,
    sheets: &mut Sheets<'_>,
) {
    let (scored, step) = (
        |part: fn(&Attempt) -> f64| mean(attempts.iter().copied().map(part)),
        minutes(trials[0].resolution, clock),
    );
    let forecast: Vec<Summary> =
        attempts.iter().map(|attempt| Summary::mean_of(&attempt.members)).collect();
    let mut row = sheets.row("", keys);
    row.set(&VOLUME_ERROR, scored(|attempt| attempt.scores.volume))
        .set(&BRIER, scored(|attempt| attempt.scores.brier))
        .set(&PAIR_PRECISION, scored(|attempt| attempt.precision))
        .set(&MISSED, scored(|attempt| attempt.scores.missed))
        .set(&REACH, mean(forecast.iter().map(|summary| summary.reach)))
        .set(&REAL_REACH, mean(trials.iter().map(|trial| trial.real.reach)))
        .set(
            &SPREAD_ERROR,
            mean(
                forecast
                    .iter()
                    .zip(trials)
                    .map(|(summary, trial)| (summary.reach - trial.real.reach).abs()),
            ),
        )
        .set(&CUTS, trials.len());
    for (measure, figure) in FIGURES {
        row.set(measure, mean(forecast.iter().map(|summary| figure(summary, step))))
            .set(&real(measure), mean(trials.iter().map(|trial| figure(&trial.real, step))));
    }
}

/// `ensembles` has the members of each trial.
fn add_details(
    keys: &[Key],
    trials: &[&Trial],
    ensembles: &[&[Summary]],
    clock: &Clock,
    sheets: &mut Sheets<'_>,
) {
    for (trial, members) in
        trials.iter().zip(ensembles).filter(|_| sheets.wants(VOLUME)).collect::<Vec<_>>()
    {
        for period in 0..trial.real.volumes.len() {
            let volumes = || members.iter().map(|member| member.volumes[period]);
            let [low, high] =
                [f64::min, f64::max].map(|end| volumes().reduce(end).filter(|_| members.len() > 1));
            let hours = minutes(trial.period, clock) / 60.0 * (period as f64 + 0.5);
            sheets
                .row(VOLUME, keys)
                .key("cut_time", format_time(trial.cut, clock))
                .key("hours_ahead", hours)
                .set(&IN_PERIOD, mean(volumes()))
                .key("volume_low", low)
                .key("volume_high", high);
        }
    }
    let all = || ensembles.iter().flat_map(|members| members.iter());
    let durations = std::array::from_fn(|at| all().map(|summary| summary.durations[at]).sum());
    let degrees: [f64; CLASSES] =
        std::array::from_fn(|at| all().map(|summary| summary.degrees[at]).sum());
    crate::kinds::rhythm::add_classes(
        DURATIONS,
        keys,
        "minutes",
        minutes(trials[0].resolution, clock),
        &durations,
        sheets,
    );
    crate::kinds::rhythm::add_classes(DEGREES, keys, "partners", 1.0, &degrees, sheets);
}
