//! Averaging over a key, with an interval that fits what is averaged.

use anyhow::Result;
use statrs::statistics::Statistics;

use crate::{
    BLOCKS, Blocks, Cell, Estimate, Mean, Measure, RANGE, ResultTable, Role, Row, TableBuilder,
    frame,
};

impl ResultTable {
    /// One row for each combination of the `kept` keys, with every measure averaged over the others.
    ///
    /// Rows of the same data, such as those of several seeds, are averaged block by block and then
    /// resampled. Data sets count as independent samples. A mean is missing if any of its terms is.
    pub fn mean_by(&self, kept: &[String]) -> Result<Self> {
        let keys: Vec<_> =
            self.keys.iter().filter(|key| kept.contains(&key.name)).cloned().collect();
        let datasets = self.keys_of(&[Role::Dataset]);
        let mut measures = self.measures.clone();
        if measures.iter().any(|measure| measure.has_interval) {
            let absent =
                [&BLOCKS, &RANGE].into_iter().filter(|&needed| !self.measures.contains(needed));
            measures.extend(absent.cloned());
        }
        let mut means = TableBuilder::new(keys.clone(), measures);
        let columns: indexmap::IndexMap<_, _> =
            frame::to_columns(&self.frame).into_iter().collect();
        for group in frame::groups(&self.frame, kept)? {
            let varies = |name: &String| {
                group.iter().any(|&at| columns[&**name][at] != columns[&**name][group[0]])
            };
            let (mut row, is_across_data) = (means.row([]), datasets.iter().any(varies));
            for key in &keys {
                row.key(&key.name, columns[&*key.name][group[0]].clone());
            }
            for measure in
                self.measures.iter().filter(|&measure| ![&BLOCKS, &RANGE].contains(&measure))
            {
                let terms = Terms {
                    cells: group.iter().map(|&at| &columns[&*measure.name][at]).collect(),
                    series: group.iter().map(|&at| self.blocks(&measure.name, at)).collect(),
                };
                terms.average_into(&mut row, measure, is_across_data);
            }
        }
        means.finish()
    }
}

/// One measure in the rows of one group.
struct Terms<'a> {
    cells: Vec<&'a Cell>,
    series: Option<Vec<&'a Blocks>>,
}

impl Terms<'_> {
    fn average_into(&self, row: &mut Row<'_>, measure: &Measure, is_across_data: bool) {
        let numbers: Option<Vec<f64>> = self.cells.iter().map(|cell| cell.number()).collect();
        let is_constant = self.cells.iter().all(|&cell| cell == self.cells[0]);
        let paired = self.series.as_deref().filter(|_| !is_across_data).and_then(Blocks::mean_of);
        match (numbers, paired) {
            (Some(_), Some(series)) => row.estimate(measure, series),
            (Some(numbers), None) if measure.has_interval && is_across_data => {
                row.set_estimate(measure, Estimate::across_data(&numbers))
            }
            (Some(numbers), None) if measure.has_interval => {
                row.set_estimate(measure, Estimate::spread((&numbers).mean(), &numbers))
            }
            (Some(counts), _) if measure.mean == Mean::Sum => {
                row.set(measure, counts.iter().sum::<f64>() as usize)
            }
            _ if is_constant => row.set(measure, self.cells[0].clone()),
            (Some(numbers), _) if measure.mean == Mean::Geometric => {
                row.set(measure, numbers.geometric_mean())
            }
            (numbers, _) => row.set(measure, numbers.map(Statistics::mean)),
        };
    }
}
