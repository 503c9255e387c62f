//! What the tables of a long-term experiment hold.

use linkcast_tables::Measure;

pub static RECALL: Measure = Measure::new("recall", "Recall", "The share of a step's real contacts that were predicted. As one number, the mean over all gaps.").higher_is_better().with_interval();
pub static WEIGHTED_RECALL: Measure = Measure::new("weighted_recall", "Weighted recall", "The overlap of the real and the predicted number of contacts per link, as a share of the real ones, up to a gap or over the whole horizon.").higher_is_better().with_interval();
pub static SPREAD_ERROR: Measure = Measure::new("spread_error", "Spread error", "The absolute difference between an epidemic's reach on the predicted contacts and on the real ones.").lower_is_better().with_interval();
pub static RELATIVE_SPREAD_ERROR: Measure = Measure::new(
    "relative_spread_error",
    "Spread error / real reach",
    "The spread error as a share of the epidemic's reach on the real contacts.",
)
.lower_is_better();
pub static PRECISION: Measure = Measure::new(
    "precision",
    "Precision",
    "The share of a step's predicted contacts that were real.",
)
.higher_is_better()
.with_interval();
pub static COUNT_ERROR: Measure = Measure::new(
    "count_error",
    "Count error",
    "The mean absolute error of the number of contacts in a step.",
)
.lower_is_better();
pub static REACH: Measure = Measure::new(
    "reach",
    "Reach",
    "The share of all people that an epidemic has infected, averaged over every person as its first case.",
);
pub static REAL_REACH: Measure =
    Measure::new("real_reach", "Real reach", "An epidemic's reach on the real contacts.");
pub static NOISE_FLOOR: Measure = Measure::new(
    "noise_floor",
    "Noise floor",
    "The spread error of the real contacts against themselves, with other random numbers.",
);
pub static KS_DISTANCE: Measure = Measure::new(
    "ks_distance",
    "KS distance",
    "The Kolmogorov-Smirnov distance between the predicted and the real inter-event times.",
)
.lower_is_better();
pub static MEMORYLESS_DISTANCE: Measure = Measure::new(
    "memoryless_distance",
    "KS distance, memoryless",
    "The same distance for a process without memory that has the real mean time.",
);
pub static BURSTINESS: Measure = Measure::new(
    "burstiness",
    "Burstiness",
    "(σ − μ) / (σ + μ) of the inter-event times: 0 for a Poisson process, and towards 1 for bursts.",
);
pub static REAL_BURSTINESS: Measure =
    Measure::new("real_burstiness", "Real burstiness", "The burstiness of the real contacts.");
pub static STARTS: Measure =
    Measure::new("starts", "Starts", "The number of steps that rollouts start from.");
pub static HORIZON_STEPS: Measure =
    Measure::new("horizon_steps", "Horizon L*", "The length of a rollout, in steps.");
pub static GAP_SHARE: Measure = Measure::new("gap_share", "Gap, as a share of 1% of T", "");
pub static RECALL_DECAY: Measure = Measure::new(
    "recall_decay",
    "Decay rate of recall",
    "The fall of recall since gap 1, per 1% of T.",
);
pub static WEIGHTED_RECALL_DECAY: Measure = Measure::new(
    "weighted_recall_decay",
    "Decay rate of weighted recall",
    "The fall of weighted recall since gap 1, per 1% of T.",
);
pub static JACCARD_DECAY: Measure = Measure::new(
    "jaccard_decay",
    "Decay rate of Jaccard",
    "The fall of Jaccard similarity since lag 1, per 1% of T.",
);
pub static DENSITY: Measure = Measure::new(
    "density",
    "Probability density",
    "Of the number of steps from one contact of a link to its next.",
);
pub static SCALED_DENSITY: Measure = Measure::new(
    "scaled_density",
    "Density × mean time",
    "The density of a group's inter-event times, rescaled by their mean.",
);
