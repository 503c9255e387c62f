//! Every model. Specs, help, figures and the bindings all read this list.

use crate::entry::PLAIN;
use crate::paper::{cdarn, common_neighbours, lasso, markov, scd, sd};
use crate::{Entry, Error, baselines, multiscale};

/// The models. Their order fixes their colours in figures.
pub static MODELS: &[Entry] = &[
    sd::ENTRY,
    scd::ENTRY,
    lasso::ENTRY,
    cdarn::ENTRY,
    markov::ENTRY,
    multiscale::ENTRY,
    common_neighbours::PER_SNAPSHOT,
    common_neighbours::AGGREGATED,
    sd::LEARNED,
    Entry {
        name: "frequency",
        label: "Frequency",
        summary: "the number of contacts in the window",
        build: |_, window, _| Box::new(sd::SelfDriven::new(0.0, window)),
        ..PLAIN
    },
    baselines::RANDOM,
    baselines::LAST,
    baselines::RECENT,
    baselines::EDGEBANK,
    baselines::WINDOWED_EDGEBANK,
];

/// The entry of this name.
pub fn find(name: &str) -> Result<&'static Entry, Error> {
    MODELS.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let known: Vec<_> = MODELS.iter().map(|entry| entry.name).collect();
        Error(format!("there is no model `{name}`; the models are {}", known.join(", ")))
    })
}
