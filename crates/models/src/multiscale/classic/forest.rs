//! Gradient-boosted trees, trained by `forust` and laid out flat to score many links at once.

use forust_ml::constraints::Constraint;
use forust_ml::{GradientBooster, Matrix};

use crate::multiscale::features::{Group, Row};

const DEPTH: usize = 4;
const LEAVES: usize = 1 << DEPTH;

/// A complete tree in heap order, from index 1.
#[derive(Default)]
struct Tree {
    features: [u8; LEAVES],
    thresholds: [f32; LEAVES],
    leaves: [f32; LEAVES],
}

impl Tree {
    /// Copies the subtree of `node` to `slot`. An early leaf fills every leaf below its slot.
    fn copy(
        &mut self,
        fitted: &forust_ml::tree::Tree,
        node: usize,
        slot: usize,
        columns: &[usize],
    ) {
        let from = &fitted.nodes[node];
        if slot >= LEAVES {
            self.leaves[slot - LEAVES] = from.weight_value;
            return;
        }
        let children = if from.is_leaf { [node; 2] } else { [from.left_child, from.right_child] };
        if !from.is_leaf {
            self.features[slot] = columns[from.split_feature] as u8;
            self.thresholds[slot] = from.split_value as f32;
        }
        self.copy(fitted, children[0], 2 * slot, columns);
        self.copy(fitted, children[1], 2 * slot + 1, columns);
    }
}

pub struct Forest {
    base: f32,
    trees: Vec<Tree>,
}

impl Forest {
    /// Fits on the given columns; `None` if the data cannot be split at all.
    pub fn fit(
        rows: &[&Row],
        labels: &[bool],
        columns: &[usize],
        trees: usize,
        cautious: bool,
    ) -> Option<Self> {
        let by_column = columns.iter().flat_map(|&c| rows.iter().map(move |row| f64::from(row[c])));
        let values: Vec<f64> = by_column.collect();
        let outcomes: Vec<f64> = labels.iter().map(|&label| f64::from(u8::from(label))).collect();
        // A probability may not fall with the link's own contacts, where data is too scarce to learn that.
        let rising = (0..columns.len()).filter(|&at| Group::Decay.columns().contains(&columns[at]));
        let mut booster = GradientBooster::default()
            .set_iterations(trees)
            .set_learning_rate(0.15)
            .set_max_depth(DEPTH)
            .set_nbins(32)
            .set_l2(20.0)
            .set_min_leaf_weight(10.0)
            .set_colsample_bytree(0.4)
            .set_allow_missing_splits(false)
            .set_monotone_constraints(
                cautious.then(|| rising.map(|at| (at, Constraint::Positive)).collect()),
            )
            .set_tiled_histograms(true)
            .set_parallel(false);
        let matrix = Matrix::new(&values, rows.len(), columns.len());
        booster.fit_unweighted(&matrix, &outcomes, None).ok()?;
        let flatten = |fitted: &forust_ml::tree::Tree| {
            let mut tree = Tree::default();
            tree.copy(fitted, 0, 1, columns);
            tree
        };
        Some(Self {
            base: booster.base_score as f32,
            trees: booster.trees.iter().map(flatten).collect(),
        })
    }

    /// The log-odds of each row. Several rows descend together, to hide the latency of each step.
    pub fn log_odds(&self, rows: &[Row]) -> Vec<f32> {
        const LANES: usize = 8;
        let mut out = Vec::with_capacity(rows.len() + LANES);
        let mut padded = [[0.0_f32; 256]; LANES];
        for chunk in rows.chunks(LANES) {
            padded.iter_mut().zip(chunk).for_each(|(to, row)| to[..row.len()].copy_from_slice(row));
            let mut sums = [self.base; LANES];
            for tree in &self.trees {
                let mut slots = [1_usize; LANES];
                for _ in 0..DEPTH {
                    for (slot, row) in slots.iter_mut().zip(&padded) {
                        let value = row[usize::from(tree.features[*slot % LEAVES])];
                        *slot = 2 * *slot + usize::from(value >= tree.thresholds[*slot % LEAVES]);
                    }
                }
                sums.iter_mut()
                    .zip(slots)
                    .for_each(|(sum, slot)| *sum += tree.leaves[slot % LEAVES]);
            }
            out.extend(sums);
        }
        out.truncate(rows.len());
        out
    }
}
