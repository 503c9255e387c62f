//! The neighbourhood of one link, laid out for drawing.

use std::sync::Arc;

use anyhow::Result;
use linkcast_network::LinkId;
use serde::{Deserialize, Serialize};

use crate::kind::{Pending, Procedure, Sheets};
use crate::queue::{Requests, Ticket};
use crate::task::{Running, Task};
use crate::{Data, Kind, Layout, Models, UsualFigure};

pub static EGO: Kind = Kind {
    name: "ego",
    summary: "The neighbourhood of one link, for drawing.",
    models: Models::None,
    has_strategies: false,
    figure: UsualFigure::Network,
    prepare: |_, _| Arc::new(Ego),
};

/// The link that is drawn has about this many neighbours of each sort.
const LEGIBLE: usize = 3;

/// It has no settings of its own, and is its own task.
#[derive(Serialize)]
struct Ego;

#[derive(Default, Serialize, Deserialize)]
struct Neighbours {
    triangles: usize,
    /// The other links at either end.
    others: [usize; 2],
}

impl Procedure for Ego {
    fn layouts(&self) -> Vec<Layout> {
        vec![Layout::new("", &["link", "x", "y", "x_end", "y_end"], &[])]
    }

    fn queue(&self, requests: &mut Requests<'_>) -> Result<Box<dyn Pending>> {
        Ok(Box::new(requests.add(Self, None)))
    }
}

impl Task for Ego {
    type Output = Neighbours;

    fn describe(&self) -> String {
        "ego network".into()
    }

    fn run(&self, data: &Data, running: &Running<'_>) -> Result<Neighbours> {
        running.tick(1)?;
        let graph = data.network.aggregate();
        let all = (0..graph.link_count() as LinkId).map(|link| {
            let triangles = graph.triangles(link).len();
            Neighbours {
                triangles,
                others: graph.ends(link).map(|node| graph.incident(node).len() - 1 - triangles),
            }
        });
        let misfit = |&Neighbours { triangles, others: [left, right] }: &Neighbours| {
            [triangles, left, right]
                .map(|count| count.abs_diff(LEGIBLE).pow(2))
                .iter()
                .sum::<usize>()
        };
        Ok(all.min_by_key(misfit).unwrap_or_default())
    }
}

impl Pending for Ticket<Ego> {
    /// The link lies flat, its triangles alternate above and below, and the rest fan outwards.
    fn tabulate(&self, sheets: &mut Sheets<'_>) {
        let Some(&Neighbours { triangles, others }) = self.output() else { return };
        let mut draw = |sort: &str, from_x: f64, [x, y]: [f64; 2]| {
            sheets
                .row("", &[])
                .key("link", sort)
                .key("x", from_x)
                .key("y", 0.0)
                .key("x_end", x)
                .key("y_end", y);
        };
        let ends = [-1.0, 1.0];
        draw("target", ends[0], [ends[1], 0.0]);
        for at in 0..triangles {
            let side = if at % 2 == 0 { 1.0 } else { -1.0 };
            let height = (at / 2 + 1) as f64 / triangles.div_ceil(2) as f64 * side;
            ends.into_iter().for_each(|end| draw("triangle", end, [0.0, height]));
        }
        for (end, count) in ends.into_iter().zip(others) {
            for at in 0..count {
                let angle = 2.4 * ((at as f64 + 0.5) / count as f64 - 0.5);
                draw("other", end, [end * (1.0 + 0.9 * angle.cos()), 0.8 * angle.sin()]);
            }
        }
    }
}
