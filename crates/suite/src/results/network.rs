//! Tables that describe a network without predicting it.

use super::{Finished, ResultTable, Row};
use crate::plan::layout::log_marks;
use crate::task::Output;

pub const MEMORY: [&str; 3] = ["", "lag", "autocorrelation undefined_links jaccard"];
pub const DESCRIPTION: [&str; 3] =
    ["", "", "nodes links steps contacts resolution contact place mean_clustering transitivity"];
pub const EGO: [&str; 3] = ["", "link x y x_end y_end", ""];

pub fn add(Finished { job, data, outputs, .. }: &Finished<'_>, table: &mut ResultTable) {
    let (row, network) = (|| Row::new(&job.context), &data.network);
    match &*outputs[0] {
        Output::Memory(curve) => {
            let marks = log_marks(curve.len(), 1);
            for memory in
                curve.iter().filter(|memory| job.settings.all_lags || marks.contains(&memory.lag))
            {
                let own =
                    row().with("lag", memory.lag).with("autocorrelation", memory.autocorrelation);
                table.push(
                    own.with("undefined_links", memory.undefined_links)
                        .with("jaccard", memory.jaccard),
                );
            }
        }
        Output::Clustering([mean_local, transitivity]) => table.push(
            row()
                .with("nodes", network.node_count())
                .with("links", network.link_count())
                .with("steps", network.step_count())
                .with("contacts", network.snapshots().contact_count())
                .with("resolution", crate::own::spoken(network.resolution(), network.clock()))
                .with("contact", data.entry.as_ref().map(|entry| entry.contact.clone()))
                .with("place", data.entry.as_ref().map(|entry| entry.place.clone()))
                .with("mean_clustering", *mean_local)
                .with("transitivity", *transitivity),
        ),
        Output::Ego(sizes) => {
            for (link, [x, y], [x_end, y_end]) in ego_drawing(*sizes) {
                table.push(
                    row()
                        .with("link", link)
                        .with("x", x)
                        .with("y", y)
                        .with("x_end", x_end)
                        .with("y_end", y_end),
                );
            }
        }
        _ => {}
    }
}

/// The target link lies flat, its triangles alternate above and below, and the rest fan outwards.
fn ego_drawing([triangles, left, right]: [usize; 3]) -> Vec<(&'static str, [f64; 2], [f64; 2])> {
    let ends = [[-1.0, 0.0], [1.0, 0.0]];
    let mut links = vec![("target", ends[0], ends[1])];
    for at in 0..triangles {
        let height = (at / 2 + 1) as f64 / triangles.div_ceil(2) as f64
            * if at % 2 == 0 { 1.0 } else { -1.0 };
        links.extend(ends.map(|end| ("triangle", end, [0.0, height])));
    }
    for (end, count) in ends.into_iter().zip([left, right]) {
        for at in 0..count {
            let angle = 2.4 * ((at as f64 + 0.5) / count as f64 - 0.5);
            links.push(("other", end, [end[0] * (1.0 + 0.9 * angle.cos()), 0.8 * angle.sin()]));
        }
    }
    links
}
