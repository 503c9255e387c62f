//! Prediction one step ahead.

mod breakdowns;
mod contact_kind;
mod rows;
mod scored;
mod task;

use std::sync::Arc;

use anyhow::Result;

use crate::fit::Tickets;
use crate::kind::{Pending, Procedure};
use crate::measures::AUPR;
use crate::queue::Requests;
use crate::{Contender, Kind, Layout, Models, Reader, Sampling, UsualFigure, Viewpoint};
pub use breakdowns::Breakdown;
use rows::Queued;
use task::{ScoreTargets, Scoring};

/// AUPR and other measures one step ahead.
pub static SHORT_TERM: Kind = Kind {
    name: "short-term",
    summary: "AUPR and other measures one step ahead.",
    models: Models::Needed,
    has_strategies: false,
    figure: UsualFigure::Comparison(&[AUPR.measure]),
    prepare: |settings, contenders| Arc::new(ShortTerm::read(settings, contenders)),
};

struct ShortTerm {
    viewpoint: Viewpoint,
    sampling: Sampling,
    scoring: Scoring,
    contenders: Arc<[Contender]>,
}

impl ShortTerm {
    fn read(settings: &mut Reader<'_>, contenders: Arc<[Contender]>) -> Self {
        let mut measures = vec![AUPR];
        for measure in settings.measures().unwrap_or_default() {
            if !measures.contains(&measure) {
                measures.push(measure);
            }
        }
        let k = if measures.iter().any(|measure| measure.uses_k) { settings.k() } else { 0 };
        Self {
            viewpoint: Viewpoint::read(settings),
            sampling: Sampling::read(settings.targets(), settings),
            scoring: Scoring { measures, area: settings.area(), k },
            contenders,
        }
    }
}

impl Procedure for ShortTerm {
    fn layouts(&self) -> Vec<Layout> {
        rows::layouts(&self.scoring.measures, &self.contenders)
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        let steps = self.sampling.steps(&self.viewpoint, &requests.data.network, 1)?;
        let task = |fit, _: &Contender| ScoreTargets { fit, scoring: self.scoring.clone() };
        let models = Tickets::queue(
            requests,
            &self.contenders,
            &self.viewpoint,
            &steps,
            self.scoring.area,
            task,
        );
        Ok(Box::new(Queued {
            data: requests.data.clone(),
            steps,
            measures: self.scoring.measures.clone(),
            models,
        }))
    }
}
