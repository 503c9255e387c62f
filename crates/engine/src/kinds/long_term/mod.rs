//! Prediction over a horizon.

pub(super) mod measures;
mod rows;
mod task;

use std::sync::Arc;

use anyhow::Result;
use linkcast_io::Duration;
use linkcast_models::Area;
use linkcast_network::Protocol;

use crate::evaluation::{Length, log_marks};
use crate::fit::Tickets;
use crate::kind::{Pending, Procedure};
use crate::queue::Requests;
use crate::{Contender, Kind, Layout, Models, Reader, Sampling, Spread, UsualFigure, Viewpoint};
use rows::Queued;
pub use rows::REAL;
use task::{JaccardAtGaps, RollOut, Spreading};

/// Recall, inter-event times and spreading over a horizon.
pub static LONG_TERM: Kind = Kind {
    name: "long-term",
    summary: "Recall, inter-event times and spreading over a horizon.",
    models: Models::Needed,
    has_strategies: true,
    figure: UsualFigure::Comparison(&[&measures::RECALL, &measures::WEIGHTED_RECALL]),
    prepare: |settings, contenders| Arc::new(LongTerm::read(settings, contenders)),
};

struct LongTerm {
    viewpoint: Viewpoint,
    sampling: Sampling,
    horizon: Length,
    /// 1 unless a strategy has members.
    members: usize,
    epidemic: Option<Epidemic>,
    contenders: Arc<[Contender]>,
}

struct Epidemic {
    transmission: f64,
    /// `None` for SI.
    recovery: Option<Duration>,
    runs: usize,
}

impl LongTerm {
    fn read(settings: &mut Reader<'_>, contenders: Arc<[Contender]>) -> Self {
        let mut strategies = contenders.iter().flat_map(|contender| &contender.strategies);
        let spread = settings.spread();
        Self {
            viewpoint: Viewpoint::read(settings),
            sampling: Sampling::read(settings.starts(), settings),
            horizon: settings
                .horizon_steps()
                .map_or_else(|| Length::Share(settings.horizon()), Length::Steps),
            members: if strategies.any(|strategy| strategy.has_members) {
                settings.members()
            } else {
                1
            },
            epidemic: (spread != Spread::None).then(|| Epidemic {
                transmission: settings.transmission(),
                recovery: (spread == Spread::Sir).then(|| settings.recovery()),
                runs: settings.runs(),
            }),
            contenders,
        }
    }
}

impl Procedure for LongTerm {
    fn layouts(&self) -> Vec<Layout> {
        rows::layouts(self.viewpoint.protocol == Protocol::PastOnly)
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        let network = &requests.data.network;
        let horizon = self.horizon.steps_in(network);
        let steps = self.sampling.steps(&self.viewpoint, network, horizon)?;
        let spreading = self.epidemic.as_ref().map(|Epidemic { transmission, recovery, runs }| {
            let recovery = recovery.as_ref().map(|mean| mean.ticks(network.clock())).transpose()?;
            anyhow::Ok(Spreading { transmission: *transmission, recovery, runs: *runs })
        });
        let spreading = spreading.transpose()?;
        // The paper's Figs. 8 and 14 end at this gap.
        let one_percent = (network.step_count() / 100).max(1);
        let gaps = log_marks(horizon, one_percent);
        let task = |fit, Contender { strategies, .. }: &Contender| RollOut {
            fit,
            horizon,
            gaps: gaps.clone(),
            strategies: strategies.clone(),
            members: if strategies.iter().any(|strategy| strategy.has_members) {
                self.members
            } else {
                1
            },
            spreading,
        };
        let models = Tickets::queue(
            requests,
            &self.contenders,
            &self.viewpoint,
            &steps,
            Area::default(),
            task,
        );
        let jaccard = requests.add(JaccardAtGaps(gaps.clone()), None);
        Ok(Box::new(Queued {
            data: requests.data.clone(),
            starts: steps.sampled,
            horizon,
            gaps,
            one_percent,
            jaccard,
            models,
        }))
    }
}
