use indexmap::{IndexMap, IndexSet};
use linkcast_engine::kinds::{LONG_TERM, MEMORY, REAL};
use linkcast_figures::Legend;
use linkcast_io::Catalog;
use linkcast_models::registry::MODELS;
use linkcast_rollout::STRATEGIES;
use linkcast_spec::Plan;
use linkcast_tables::Measure;

/// The labels of keys. Measures and models declare their own.
const KEYS: &[(&str, &str)] = &[
    ("alpha", "Penalty α"),
    ("bin", "Bin width"),
    ("claim", "Claim"),
    ("comparison", "Comparison"),
    ("contact_kind", "Kind of contact"),
    ("count", "Holds on"),
    ("dataset", "Data set"),
    ("day", "Day of the recording"),
    ("fail", "Fails on"),
    ("hours_ahead", "Hours ahead"),
    ("weekday", "Day of the week"),
    ("partner_group", "Partner's group"),
    ("minutes", "Length of a meeting (minutes)"),
    ("partners", "Partners"),
    ("ahead", "Ahead"),
    ("tenth", "Tenth"),
    ("hold", "Holds on"),
    ("note", "Note"),
    ("open", "Undecided on"),
    ("statement", "Statement"),
    ("step", "Step"),
    ("value", "Value"),
    ("verdict", "Verdict"),
    ("weakest", "Weakest check"),
    ("group", "Group"),
    ("keep_empty", "Empty steps kept"),
    ("link", "Link"),
    ("model", "Model"),
    ("protocol", "Protocol"),
    ("scaled_time", "Inter-event time / mean"),
    ("seed", "Seed"),
    ("shuffled", "Steps shuffled"),
    ("strategy", "Strategy"),
    ("tau", "Decay rate τ"),
    ("tried_alpha", "Penalty α"),
    ("window", "Window L / T"),
    ("without", "Left out"),
    (REAL, "Real"),
];

/// Labels, and one colour per model, strategy and data set for the whole report.
pub fn of(plan: &Plan, measures: &[Measure], catalog: &Catalog) -> Legend {
    let cases = || plan.experiments.iter().flat_map(|experiment| &experiment.cases);
    let unit = |kind: &str| {
        if cases().any(|case| case.kind.name == kind && case.binning.keep_empty) {
            "steps"
        } else {
            "non-empty steps"
        }
    };
    let counted = [
        ("gap", "Gap", LONG_TERM.name),
        ("inter_event_time", "Inter-event time", LONG_TERM.name),
        ("lag", "Lag", MEMORY.name),
    ];
    let counted =
        counted.map(|(name, label, kind)| (name.to_owned(), format!("{label} ({})", unit(kind))));
    let of_measures = measures.iter().map(|measure| (&*measure.name, &*measure.label));
    let fixed = KEYS
        .iter()
        .copied()
        .chain(of_measures)
        .chain(MODELS.iter().map(|entry| (entry.name, entry.label)));
    let labels = fixed
        .map(|(name, label)| (name.to_owned(), label.to_owned()))
        .chain(counted)
        .chain(plan.labels.clone());

    let mut colours = IndexMap::from([(REAL.into(), None)]);
    // As in the paper, an ego network is grey, blue and green.
    colours.extend(
        [("target", 10), ("triangle", 0), ("other", 2)]
            .map(|(link, place)| (link.into(), Some(place))),
    );
    colours
        .extend(STRATEGIES.iter().zip(0..).map(|(strategy, at)| (strategy.name.into(), Some(at))));
    let models = plan
        .experiments
        .iter()
        .flat_map(|experiment| experiment.contenders())
        .map(|contender| &*contender.label);
    assign(&mut colours, MODELS.iter().map(|entry| entry.name).collect(), models.collect());
    let datasets = cases().map(|case| &*case.dataset.description.name);
    assign(
        &mut colours,
        catalog.datasets.iter().map(|entry| &*entry.name).collect(),
        datasets.collect(),
    );
    Legend { labels: labels.collect(), colours }
}

/// Known names get the colour of their place in the list, and the others those that this report leaves free.
fn assign(
    colours: &mut IndexMap<String, Option<usize>>,
    known: IndexSet<&str>,
    used: IndexSet<&str>,
) {
    let mut free = (0..).filter(|&at| known.get_index(at).is_none_or(|name| !used.contains(name)));
    for &name in &used {
        colours
            .entry(name.into())
            .or_insert_with(|| known.get_index_of(name).or_else(|| free.next()));
    }
}
