//! Models across data sets: mean, mean rank, wins, and the mean gain with its interval.

use anyhow::{Context, Result};

use crate::{Better, Cell, Measure, ResultTable, Role, frame};

static MEAN_RANK: Measure = Measure::new("mean_rank", "Mean rank", "A model's place among the others, from 1, averaged over the data sets. Ties share their places.").lower_is_better();
static WINS: Measure =
    Measure::new("wins", "Wins", "The data sets on which no other model is better.")
        .higher_is_better()
        .summed();
static DATASETS: Measure =
    Measure::new("datasets", "Data sets", "The data sets behind a row's means.").summed();

impl ResultTable {
    /// The measures that a leaderboard adds.
    pub fn leaderboard_measures() -> [&'static Measure; 3] {
        [&MEAN_RANK, &WINS, &DATASETS]
    }

    /// The rows that have this measure, each with its place among those that differ from it only in
    /// model and strategy. Averaging over the data sets then gives the leaderboard.
    pub(crate) fn with_places(&self, column: &str) -> Result<Self> {
        let better = self.measure(column).and_then(|measure| measure.better);
        let better = better.with_context(|| {
            format!("`{column}` is no measure with a better direction, so it ranks nothing")
        })?;
        let mut table = self.with_any_of(&[column.into()])?;
        let sign = if better == Better::Higher { 1.0 } else { -1.0 };
        let merits: Vec<f64> = frame::cells(&table.frame, column)?
            .iter()
            .filter_map(|cell| Some(sign * cell.number()?))
            .collect();
        let [mut ranks, mut wins] = [(); 2].map(|()| vec![Cell::Missing; merits.len()]);
        for rivals in frame::groups(
            &table.frame,
            &table.keys_of(&[Role::Dataset, Role::Setting, Role::Detail]),
        )? {
            for &row in &rivals {
                let ahead = rivals.iter().filter(|&&rival| merits[rival] > merits[row]).count();
                let tied = rivals.iter().filter(|&&rival| merits[rival] == merits[row]).count();
                ranks[row] = (ahead as f64 + (tied + 1) as f64 / 2.0).into();
                wins[row] = usize::from(ahead == 0).into();
            }
        }
        for (measure, cells) in Self::leaderboard_measures().into_iter().zip([
            ranks,
            wins,
            vec![Cell::Integer(1); merits.len()],
        ]) {
            table.frame.with_column(frame::column(&measure.name, &cells))?;
            table.measures.push(measure.clone());
        }
        Ok(table)
    }

    /// The columns of a leaderboard for this measure, after its keys.
    pub(crate) fn leaderboard_columns(&self, column: &str) -> Vec<String> {
        let gain = self
            .measure(column)
            .map(Measure::gain)
            .and_then(|gain| self.measures.iter().find(|measure| measure.label == gain.label));
        let others = [Some(&MEAN_RANK), Some(&WINS), gain, Some(&DATASETS)].into_iter().flatten();
        [column.into()].into_iter().chain(others.map(|measure| measure.name.to_string())).collect()
    }
}
