//! Every model, with its parameters. Specs, help, figures and the bindings all read this list.

use std::fmt;

use crate::baselines::{LatestContact, Noise};
use crate::multiscale::{self, Multiscale};
use crate::paper::cdarn::Cdarn;
use crate::paper::common_neighbours::{Aggregated, PerSnapshot};
use crate::paper::lasso::Lasso;
use crate::paper::markov::Markov;
use crate::paper::scd::SelfAndCrossDriven;
use crate::paper::sd::{LearnedDecay, SelfDriven};
use crate::{Error, Model, ModelSpec};

pub(crate) const SEARCH: &str = "search";

/// One model.
#[derive(Debug)]
pub struct Entry {
    /// The name in specs and commands.
    pub name: &'static str,
    /// The name in figures.
    pub label: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// What can be set.
    pub parameters: &'static [Parameter],
    /// The shortest window it can be fitted on.
    pub min_window: usize,
    /// The names of the fitted parameters that it reports.
    pub fitted: &'static [&'static str],
    /// Whether its tendencies are calibrated probabilities.
    pub calibrated: bool,
    /// Each block of targets starts cold, so only costly models gain from several.
    pub(crate) blocks: fn(spec: &ModelSpec) -> usize,
    pub(crate) cost: fn(spec: &ModelSpec, links: f64, contacts_per_step: f64, window: f64) -> f64,
    pub(crate) build: fn(spec: &ModelSpec, window: usize, seed: u64) -> Box<dyn Model>,
}

/// One setting of a model.
#[derive(Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its default, as it would be typed.
    pub default: &'static str,
    /// What it means.
    pub help: &'static str,
    /// The values it takes.
    pub domain: Domain,
}

/// The values that a parameter takes; it displays as a description of them.
#[derive(Debug)]
pub struct Domain {
    range: Option<[f64; 2]>,
    whole: bool,
    several: bool,
    pub(crate) words: &'static [&'static str],
}

impl Domain {
    const fn between(low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), whole: false, several: false, words: &[] }
    }

    const fn one_of(words: &'static [&'static str]) -> Self {
        Self { range: None, whole: false, several: false, words }
    }

    /// The canonical spelling of a numeric value, if it is in range.
    pub(crate) fn numbers(&self, text: &str) -> Option<String> {
        let [low, high] = self.range?;
        let allowed = |n: &f64| (low..=high).contains(n) && (!self.whole || n.fract() == 0.0);
        let spelled = |part: &str| Some((part.parse().ok().filter(allowed)? + 0.0).to_string());
        let parts: Vec<String> = text.split('/').map(spelled).collect::<Option<_>>()?;
        (self.several || parts.len() == 1).then(|| parts.join("/"))
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match (self.whole, self.several) {
            (true, _) => "a whole number",
            (_, true) => "numbers joined by /, each",
            _ => "a number",
        };
        let numbers = self.range.map(|[low, high]| format!("{kind} from {low} to {high}"));
        let words = self.words.iter().map(|word| format!("`{word}`"));
        out.write_str(&numbers.into_iter().chain(words).collect::<Vec<_>>().join(" or "))
    }
}

const RATE: Domain = Domain::between(0.0, 1000.0);
const PENALTY: Domain = Domain::between(1e-9, 1000.0);
const COUNT: Domain = Domain { whole: true, ..Domain::between(1.0, 1e9) };

const fn parameter(
    name: &'static str,
    default: &'static str,
    domain: Domain,
    help: &'static str,
) -> Parameter {
    Parameter { name, default, help, domain }
}

const TAU: Parameter = parameter("tau", "0.5", RATE, "decay rate per step");

const PLAIN: Entry = Entry {
    name: "last",
    label: "Last snapshot",
    summary: "the last snapshot again",
    parameters: &[],
    min_window: 1,
    blocks: |_| 1,
    cost: |_, links, _, _| 0.004 * links,
    fitted: &[],
    calibrated: false,
    build: |_, _, _| Box::new(LatestContact::seen_within(1)),
};

/// The models. Their order fixes their colours in figures.
pub static MODELS: &[Entry] = &[
    Entry {
        name: "sd",
        label: "SD",
        summary: "self-driven: a link's own contacts, decayed by age",
        parameters: &[
            TAU,
            parameter(
                "memory",
                "window",
                Domain { words: &["window"], ..COUNT },
                "steps it looks back, at most the window",
            ),
        ],
        build: |spec, window, _| {
            let memory = spec.number("memory").min(window as f64) as usize;
            Box::new(SelfDriven::new(spec.number("tau"), memory))
        },
        ..PLAIN
    },
    Entry {
        name: "scd",
        label: "SCD",
        summary: "self- and cross-driven: SD of the link, its triangles and its other neighbours",
        parameters: &[
            TAU,
            parameter("alpha", "0.000005", PENALTY, "Lasso penalty"),
            parameter(
                "without",
                "none",
                Domain::one_of(&["none", "u", "g"]),
                "term left out: triangles (u) or other neighbours (g)",
            ),
        ],
        min_window: 2,
        fitted: &["beta1", "beta2", "beta3"],
        build: |spec, window, _| {
            let terms = ["w", "u", "g"].map(|term| term != spec.text("without"));
            Box::new(SelfAndCrossDriven::new(
                spec.number("tau"),
                spec.number("alpha"),
                terms,
                window,
            ))
        },
        ..PLAIN
    },
    Entry {
        name: "lasso",
        label: "Lasso",
        summary: "one sparse regression per link on the previous snapshot",
        parameters: &[
            parameter(
                "alpha",
                SEARCH,
                Domain { words: &[SEARCH], ..Domain::between(1e-6, 1000.0) },
                "penalty",
            ),
            parameter(
                "search_targets",
                "25",
                COUNT,
                "targets on which the search scores each alpha",
            ),
            parameter(
                "patience",
                "5",
                COUNT,
                "values in a row that must fail before the search ends",
            ),
        ],
        min_window: 2,
        // At the smallest penalties a single target can take seconds.
        blocks: |spec| if spec.number("alpha") < 3e-4 { 100 } else { 10 },
        cost: |spec, links, contacts_per_step, window| {
            let alpha = if spec.search().is_some() { 1e-3 } else { spec.number("alpha") };
            links * (0.01 + 0.2 * contacts_per_step / (alpha * window).powf(1.5))
        },
        build: |spec, window, _| Box::new(Lasso::new(spec.number("alpha"), window)),
        ..PLAIN
    },
    Entry {
        name: "cdarn",
        label: "CDARN",
        summary: "a link copies its own or a neighbour's last state, or is drawn at random",
        min_window: 2,
        fitted: &["q1", "c", "q2"],
        build: |_, window, _| Box::new(Cdarn::new(window)),
        ..PLAIN
    },
    Entry {
        name: "markov",
        label: "Markov",
        summary: "a two-state Markov chain per link",
        parameters: &[parameter(
            "prior",
            "0.5",
            Domain::between(0.0, 1.0),
            "probability where no transition starts from the current state",
        )],
        min_window: 2,
        build: |spec, window, _| Box::new(Markov::new(spec.number("prior"), window)),
        ..PLAIN
    },
    Entry {
        name: "multiscale",
        label: "Multiscale",
        summary: "calibrated probabilities per gap, learned from memory at many time scales",
        parameters: &[
            parameter(
                "without",
                "none",
                Domain::one_of(multiscale::OMISSIONS),
                "group of features left out",
            ),
            parameter(
                "learner",
                "both",
                Domain::one_of(&["both", "logistic", "trees"]),
                "what learns from the features",
            ),
            parameter(
                "refit",
                "0.25",
                Domain::between(0.01, 1.0),
                "share of the window after which it is trained again",
            ),
        ],
        min_window: 2,
        blocks: |spec| (1.0 / spec.number("refit")).clamp(1.0, 10.0) as usize,
        cost: |_, links, _, _| 2000.0 + 0.3 * links,
        calibrated: true,
        build: |spec, window, seed| {
            Box::new(Multiscale::new(
                spec.text("without"),
                spec.text("learner"),
                spec.number("refit"),
                window,
                seed,
            ))
        },
        ..PLAIN
    },
    Entry {
        name: "cn",
        label: "CN",
        summary: "common neighbours, summed over the window's snapshots",
        build: |_, window, _| Box::new(PerSnapshot::new(window)),
        ..PLAIN
    },
    Entry {
        name: "cn-agg",
        label: "CN-agg",
        summary: "common neighbours in the window's aggregated network",
        build: |_, window, _| Box::new(Aggregated::new(window)),
        ..PLAIN
    },
    Entry {
        name: "sd-learned",
        label: "SD, learned τ",
        summary: "SD with the decay rate that best predicted the last step",
        parameters: &[parameter(
            "taus",
            "0/0.01/0.1/0.5/1/2/5",
            Domain { several: true, ..RATE },
            "rates to choose from",
        )],
        min_window: 2,
        fitted: &["learned_tau"],
        build: |spec, window, _| {
            let taus = spec.text("taus").split('/').filter_map(|tau| tau.parse().ok());
            Box::new(LearnedDecay::new(taus.collect(), window))
        },
        ..PLAIN
    },
    Entry {
        name: "frequency",
        label: "Frequency",
        summary: "the number of contacts in the window",
        build: |_, window, _| Box::new(SelfDriven::new(0.0, window)),
        ..PLAIN
    },
    Entry {
        name: "random",
        label: "Random",
        summary: "seeded noise",
        build: |_, _, seed| Box::new(Noise { seed }),
        ..PLAIN
    },
    PLAIN,
    Entry {
        name: "recent",
        label: "Most recent",
        summary: "links in order of their latest contact",
        build: |_, window, _| Box::new(LatestContact::by_recency(window)),
        ..PLAIN
    },
    Entry {
        name: "edgebank",
        label: "EdgeBank",
        summary: "1 for every link seen at any earlier step",
        build: |_, _, _| Box::new(LatestContact::seen_within(usize::MAX)),
        ..PLAIN
    },
    Entry {
        name: "edgebank-window",
        label: "EdgeBank, windowed",
        summary: "1 for every link seen in the latest part of the window",
        parameters: &[parameter(
            "share",
            "0.2",
            Domain::between(0.0, 1.0),
            "that part, as a share of the window",
        )],
        build: |spec, window, _| {
            let span = (spec.number("share") * window as f64) as usize;
            Box::new(LatestContact::seen_within(span.max(1)))
        },
        ..PLAIN
    },
];

/// The entry of this name.
pub fn find(name: &str) -> Result<&'static Entry, Error> {
    MODELS.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let known: Vec<_> = MODELS.iter().map(|entry| entry.name).collect();
        Error(format!("there is no model `{name}`; the models are {}", known.join(", ")))
    })
}
