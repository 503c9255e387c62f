use anyhow::Result;
use linkcast_models::{Area, Walk};
use serde::{Deserialize, Serialize};

use super::Tick;

/// Prediction one step ahead.
#[derive(Clone, Debug, Serialize)]
pub struct Short {
    pub area: Area,
}

/// Per target: the AUPR, NaN where it has no contact, and the fitted parameters.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Scores {
    pub aupr: Vec<f64>,
    pub fitted: Vec<Vec<f64>>,
}

impl Short {
    pub fn run(&self, mut walk: Walk<'_>, targets: &[usize], tick: Tick<'_>) -> Result<Scores> {
        let mut scores = Scores::default();
        for &target in targets {
            walk.advance_to(target)?;
            scores.aupr.push(walk.area(self.area));
            scores.fitted.push(walk.model().parameters());
            tick()?;
        }
        Ok(scores)
    }
}
