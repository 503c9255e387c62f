use indexmap::IndexMap;
use linkcast_figures::Legend;
use linkcast_models::registry::MODELS;
use linkcast_rollout::Strategy;

use crate::Plan;
use crate::results::REAL;

const LABELS: &[(&str, &str)] = &[
    ("alpha", "Penalty α"),
    ("aupr", "AUPR"),
    ("autocorrelation", "Autocorrelation"),
    ("beta1", "β₁"),
    ("beta2", "β₂"),
    ("beta3", "β₃"),
    ("bin", "Bin width"),
    ("burstiness", "Burstiness"),
    ("chosen_alpha", "Chosen α"),
    ("contact", "Kind of contact"),
    ("contacts", "Contacts"),
    ("count_error", "Count error"),
    ("dataset", "Data set"),
    ("density", "Probability density"),
    ("gain", "AUPR gain"),
    ("gap_share", "Gap, as a share of 1% of T"),
    ("group", "Group"),
    ("jaccard", "Jaccard similarity"),
    ("jaccard_decay", "Decay rate of Jaccard"),
    ("keep_empty", "Empty steps kept"),
    ("ks_distance", "KS distance"),
    ("link", "Link"),
    ("links", "Links M"),
    ("mean_clustering", "Mean clustering"),
    ("model", "Model"),
    ("nodes", "Nodes N"),
    ("noise_floor", "Noise floor"),
    ("place", "Place"),
    ("precision", "Precision"),
    ("protocol", "Protocol"),
    ("reach", "Reach"),
    ("real_burstiness", "Real burstiness"),
    ("real_reach", "Real reach"),
    ("recall", "Recall"),
    ("recall_decay", "Decay rate of recall"),
    ("recall_ratio", "Recall, times baseline"),
    ("resolution", "Resolution"),
    ("scaled_density", "Density × mean time"),
    ("scaled_time", "Inter-event time / mean"),
    ("shuffled", "Steps shuffled"),
    ("spread_error", "Spread error"),
    ("spread_error_ratio", "Spread error, times baseline"),
    ("steps", "Steps T"),
    ("strategy", "Strategy"),
    ("tau", "Decay rate τ"),
    ("transitivity", "Transitivity"),
    ("tried_alpha", "Penalty α"),
    ("weighted_recall", "Weighted recall"),
    ("weighted_recall_decay", "Decay rate of weighted recall"),
    ("weighted_recall_ratio", "Weighted recall, times baseline"),
    ("window", "Window L / T"),
    ("without", "Left out"),
    (REAL, "Real"),
];

/// Labels, and one colour per model, strategy and data set for the whole report.
pub fn of(plan: &Plan) -> Legend {
    let keeps_empty = |kind| {
        let mut jobs = plan.jobs().filter(|job| job.kind == kind);
        jobs.any(|job| job.settings.binning(&plan.datasets[job.dataset].binning).keep_empty)
    };
    let unit = |kind| if keeps_empty(kind) { "steps" } else { "non-empty steps" };
    let (long, memory) = (unit(crate::spec::Kind::LongTerm), unit(crate::spec::Kind::Memory));
    let counted = [
        ("gap", format!("Gap ({long})")),
        ("inter_event_time", format!("Inter-event time ({long})")),
        ("lag", format!("Lag ({memory})")),
    ];
    let fixed = LABELS.iter().copied().chain(MODELS.iter().map(|entry| (entry.name, entry.label)));
    let labels = fixed
        .map(|(name, label)| (name, label.to_owned()))
        .chain(counted)
        .map(|(name, label)| (name.to_owned(), label));

    let mut colours: IndexMap<String, Option<usize>> = IndexMap::from([(REAL.into(), None)]);
    colours.extend(
        Strategy::ALL.iter().zip(0..).map(|(strategy, at)| (strategy.name().into(), Some(at))),
    );
    let mut assign = |known: Vec<&str>, used: Vec<String>| {
        // Names outside the registry or catalog take the colours that this report leaves free.
        let mut free = (0..)
            .filter(|&at| known.get(at).is_none_or(|name| !used.iter().any(|own| own == name)));
        for name in &used {
            colours.entry(name.clone()).or_insert_with(|| {
                known.iter().position(|own| own == name).or_else(|| free.next())
            });
        }
    };
    let models = plan
        .jobs()
        .flat_map(|job| &job.predictor)
        .map(|predictor| predictor.cells[0].1.to_string());
    assign(MODELS.iter().map(|entry| entry.name).collect(), models.collect());
    assign(
        plan.catalog_names.iter().map(String::as_str).collect(),
        plan.datasets.iter().map(|own| own.name.clone()).collect(),
    );
    Legend { labels: labels.chain(plan.labels.clone()).collect(), colours }
}
