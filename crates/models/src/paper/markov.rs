//! An independent two-state Markov chain per link.

use linkcast_network::{Graph, LinkId, Snapshots};

use crate::entry::PLAIN;
use crate::parameter::Between;
use crate::{Entry, Error, Local, Model, Parameter, Recipe, Step};

pub const ENTRY: Entry = Entry {
    name: "markov",
    label: "Markov",
    summary: "a two-state Markov chain per link",
    min_window: 2,
    recipe: || Box::new(Parameters { prior: 0.5 }),
    ..PLAIN
};

#[derive(Debug)]
struct Parameters {
    prior: f64,
}

impl Recipe for Parameters {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "probability where no transition starts from the current state";
        vec![Parameter::new("prior", &mut self.prior, Between(0.0, 1.0), help)]
    }

    fn build(&self, window: usize, _: u64) -> Box<dyn Model> {
        Box::new(Markov { window, prior: self.prior, ..Markov::default() })
    }
}

/// A link's transitions in the window.
#[derive(Clone, Copy, Default)]
struct Transitions {
    from_active: i32,
    to_active: i32,
    stayed: i32,
}

#[derive(Clone, Default)]
struct Markov {
    window: usize,
    /// The probability given to a state from which no transition starts.
    prior: f64,
    history: Snapshots,
    counts: Vec<Transitions>,
    /// Links whose counts changed since the last fit.
    changed: Vec<LinkId>,
    begins: Vec<f64>,
    stays: Vec<f64>,
}

impl Markov {
    fn mark_active(&self, out: &mut [f64]) {
        self.history
            .back(0)
            .iter()
            .for_each(|&link| out[link as usize] = self.stays[link as usize]);
    }

    /// Adds `sign` for the transition into the snapshot of this age.
    fn tally(&mut self, age: usize, sign: i32) {
        if self.history.len() < age + 2 {
            return;
        }
        let (from, to) = (self.history.back(age + 1), self.history.back(age));
        from.iter().for_each(|&link| self.counts[link as usize].from_active += sign);
        for &link in to {
            let counts = &mut self.counts[link as usize];
            counts.to_active += sign;
            counts.stayed += sign * i32::from(from.binary_search(&link).is_ok());
        }
        self.changed.extend(from.iter().chain(to));
    }
}

impl Local for Markov {
    fn stirred(&self, _: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        active.iter().copied().for_each(tell);
    }

    fn rescore(&mut self, _: &Graph, links: &[LinkId], out: &mut [f64]) {
        links.iter().for_each(|&link| out[link as usize] = self.begins[link as usize]);
        self.mark_active(out);
    }
}

impl Model for Markov {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

    fn observe(&mut self, graph: &Graph, step: Step<'_>) {
        self.counts.resize(graph.link_count(), Transitions::default());
        self.history.push(step.contacts);
        self.tally(0, 1);
        self.tally(self.window - 1, -1);
    }

    fn fit(&mut self, graph: &Graph) -> Result<(), Error> {
        self.begins.resize(graph.link_count(), 0.0);
        self.stays.resize(graph.link_count(), self.prior);
        let share = |part, of| if of > 0 { f64::from(part) / f64::from(of) } else { self.prior };
        for link in self.changed.drain(..).map(|link| link as usize) {
            let Transitions { from_active, to_active, stayed } = self.counts[link];
            self.stays[link] = share(stayed, from_active);
            self.begins[link] = share(to_active - stayed, self.window as i32 - 1 - from_active);
        }
        Ok(())
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.begins);
        self.mark_active(out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
