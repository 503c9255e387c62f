//! The correlated discrete autoregressive network model with memory 1 (Eqs. 5 to 9), after
//! Williams, Mazzarisi, Lillo and Latora (2022).

mod busy;
mod edge;
mod mixture;
mod tally;
mod transitions;

use linkcast_network::{Graph, LinkId};

use crate::entry::PLAIN;
use crate::{Entry, Error, FittedValue, Local, Model, Step};
use busy::Busy;
use mixture::Weights;
use tally::Tally;

pub const ENTRY: Entry = Entry {
    name: "cdarn",
    label: "CDARN",
    summary: "a link copies its own or a neighbour's last state, or is drawn at random",
    min_window: 2,
    fitted: &[
        FittedValue {
            name: "q1",
            label: "q₁",
            meaning: "CDARN's mean probability that a link copies a past state.",
        },
        FittedValue {
            name: "c",
            label: "c",
            meaning: "CDARN's mean probability that a copy is from a neighbour.",
        },
        FittedValue {
            name: "q2",
            label: "q₂",
            meaning: "CDARN's mean probability that a link drawn at random is on.",
        },
    ],
    build: |_, window, _| Box::new(Cdarn::new(window)),
    ..PLAIN
};

struct Cdarn {
    window: usize,
    tally: Tally,
    fitted: Fitted,
}

impl Cdarn {
    fn new(window: usize) -> Self {
        let fitted = Fitted { weights: mixture::START, latest: Vec::new(), busy: Busy::default() };
        Self { window, tally: Tally::default(), fitted }
    }
}

impl Model for Cdarn {
    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.fitted.observe(graph, step);
        self.tally.observe(graph, step.contacts, self.window);
    }

    fn fit(&mut self, _: &Graph) -> Result<(), Error> {
        self.fitted.weights = self.tally.likeliest(self.fitted.weights);
        Ok(())
    }

    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        self.fitted.tendencies(graph, gap, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        self.fitted.frozen()
    }

    fn fitted(&self) -> Vec<f64> {
        let [own, neighbour, on] = self.fitted.weights;
        let copies = own + neighbour;
        vec![copies, neighbour / copies, on / (1.0 - copies)]
    }
}

/// Eq. 7 with fixed weights.
#[derive(Clone)]
struct Fitted {
    weights: Weights,
    latest: Vec<LinkId>,
    busy: Busy,
}

impl Local for Fitted {
    fn stirred(&self, graph: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        active.iter().flat_map(|&link| graph.around(link)).for_each(tell);
    }

    fn rescore(&mut self, graph: &Graph, links: &[LinkId], out: &mut [f64]) {
        links.iter().for_each(|&link| out[link as usize] = self.weights[2]);
        self.score_around_contacts(graph, out);
    }
}

impl Model for Fitted {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        step.contacts.clone_into(&mut self.latest);
    }

    fn tendencies(&mut self, graph: &Graph, _: usize, out: &mut [f64]) {
        out.fill(self.weights[2]);
        self.score_around_contacts(graph, out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}

impl Fitted {
    fn score_around_contacts(&mut self, graph: &Graph, out: &mut [f64]) {
        let [own, neighbour, on] = self.weights;
        self.busy.set(graph, &self.latest);
        let score = |a: usize, b: usize, itself: u32| {
            let active = self.busy.links[a] + self.busy.links[b] - 2 * itself;
            let size = (graph.incident(a).len() + graph.incident(b).len() - 2).max(1) as u32;
            own * f64::from(itself) + neighbour * (f64::from(active) / f64::from(size)) + on
        };
        for &node in &self.busy.nodes {
            for &(other, link) in graph.incident(node) {
                out[link as usize] = score(node, other as usize, 0);
            }
        }
        for &link in &self.latest {
            let [a, b] = graph.ends(link);
            out[link as usize] = score(a, b, 1);
        }
    }
}
