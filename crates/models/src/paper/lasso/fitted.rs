use linkcast_network::{Graph, LinkId};

use crate::{Local, Model, Step};

/// Eq. 3 with fixed coefficients, stored by input so that a step costs only its contacts.
#[derive(Clone)]
pub struct Fitted {
    pub intercepts: Vec<f64>,
    pub effects: Vec<Vec<(LinkId, f64)>>,
    pub latest: Vec<LinkId>,
}

impl Fitted {
    fn add_effects(&self, out: &mut [f64]) {
        self.latest
            .iter()
            .flat_map(|&input| &self.effects[input as usize])
            .for_each(|&(link, beta)| out[link as usize] += beta);
    }
}

impl Local for Fitted {
    fn stirred(&self, _: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId)) {
        active
            .iter()
            .flat_map(|&input| &self.effects[input as usize])
            .for_each(|&(link, _)| tell(link));
    }

    fn rescore(&mut self, _: &Graph, links: &[LinkId], out: &mut [f64]) {
        links.iter().for_each(|&link| out[link as usize] = self.intercepts[link as usize]);
        self.add_effects(out);
    }
}

impl Model for Fitted {
    fn locally(&mut self) -> Option<&mut dyn Local> {
        Some(self)
    }

    fn observe(&mut self, _: &Graph, step: Step<'_>) {
        step.contacts.clone_into(&mut self.latest);
    }

    fn tendencies(&mut self, _: &Graph, _: usize, out: &mut [f64]) {
        out.copy_from_slice(&self.intercepts);
        self.add_effects(out);
    }

    fn frozen(&self) -> Box<dyn Model> {
        Box::new(self.clone())
    }
}
