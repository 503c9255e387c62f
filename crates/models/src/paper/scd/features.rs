//! SCD's three features for every link, kept up to date contact by contact.
//!
//! All features decay by one factor per step, so they are stored times a growing scale, and only
//! the neighbours of a contact are touched.

use linkcast_network::{Graph, LinkId};

use super::cell::{Cell, Mean};
use super::regression::Moments;
use crate::activity::Activity;
use crate::decay::Kernel;

/// The scale is reset before its logarithm passes this, so that its square stays finite.
const MAX_LOG_SCALE: f64 = 300.0;
/// Removing more than this share of a sum may cost precision, so the sum is taken afresh.
const SAFE_REMOVAL: f64 = 1e-9;

#[derive(Clone)]
pub struct Features {
    activity: Activity,
    kernel: Kernel,
    cells: Vec<Cell>,
    /// Sums over all cells, on the same scale.
    moments: Moments,
    log_scale: f64,
    steps_since_reset: u32,
    imprecise: Vec<LinkId>,
    is_imprecise: Vec<bool>,
}

impl Features {
    pub fn new(tau: f64, window: usize) -> Self {
        Self {
            activity: Activity::new(window),
            kernel: Kernel::new(tau, window),
            cells: Vec::new(),
            moments: Moments::default(),
            log_scale: 0.0,
            steps_since_reset: 0,
            imprecise: Vec::new(),
            is_imprecise: Vec::new(),
        }
    }

    pub fn window(&self) -> usize {
        self.activity.window
    }

    /// The sums over one row per candidate: its present features, and whether it is in `next`.
    pub fn training_rows(&self, next: &[LinkId]) -> Moments {
        let mut rows = Moments { rows: self.cells.len() as f64, ..self.moments };
        for cell in next.iter().filter_map(|&link| self.cells.get(link as usize)) {
            rows.y += 1.0;
            rows.xy.iter_mut().zip(cell.values()).for_each(|(sum, value)| *sum += value);
        }
        rows.scale_features((-self.log_scale).exp());
        rows
    }

    /// Takes in a snapshot. The moments are kept only while `TRAINING`.
    pub fn observe<const TRAINING: bool>(&mut self, graph: &Graph, contacts: &[LinkId]) {
        self.is_imprecise.resize(graph.link_count(), false);
        let (new, history) =
            (self.cells.len() as LinkId..graph.link_count() as LinkId, &self.activity.history);
        let changing = contacts.iter().chain(history.back(self.window() - 1)).copied();
        let is_afresh = is_cheaper_afresh(graph, changing.chain(new.clone()));
        if is_afresh {
            self.cells.resize(graph.link_count(), Cell::default());
        } else {
            new.for_each(|link| self.admit(graph, link));
        }
        self.activity.observe(graph, contacts);
        self.decay();

        let (scale, now) = (self.log_scale.exp(), self.activity.now());
        for &link in contacts {
            self.set_own::<TRAINING, false>(
                graph,
                link,
                self.cells[link as usize].own + scale,
                is_afresh,
            );
        }
        for at in 0..self.activity.expired().len() {
            let link = self.activity.expired()[at];
            let steps = self.activity.steps(link);
            let own = match steps.last().map(|latest| now - latest) {
                None => 0.0,
                Some(age) if self.window() as u32 - age > self.kernel.reach => continue,
                Some(age) => self.kernel.peak(steps) * self.kernel.weight(age) * scale,
            };
            // Where even the root has underflowed, there is nothing left to remove.
            if self.cells[link as usize].root > 0.0 {
                self.set_own::<TRAINING, true>(graph, link, own, is_afresh);
            }
        }
        if is_afresh {
            self.start_afresh(graph);
        }
    }

    /// Works out every link's neighbours from sums per node, so that a hub costs its degree and not its square.
    fn start_afresh(&mut self, graph: &Graph) {
        let at_node = |node: usize| {
            graph.incident(node).iter().map(|&(_, link)| self.cells[link as usize].own).sum()
        };
        let at_nodes: Vec<f64> = (0..graph.node_count()).map(at_node).collect();
        self.moments = Moments::default();
        for link in 0..self.cells.len() as LinkId {
            let (sides, cells) = (graph.triangles(link), &mut self.cells);
            let (mut triangles, mut open) = (Mean::default(), Mean::default());
            open.sum =
                graph.ends(link).iter().map(|&end| at_nodes[end] - cells[link as usize].own).sum();
            for [a, b] in sides.iter().map(|sides| sides.map(|side| cells[side as usize])) {
                triangles.sum += a.root * b.root;
                open.sum = (open.sum - a.own - b.own).max(0.0);
            }
            triangles.count_in(sides.len() as f64);
            open.count_in((graph.degrees(link).iter().sum::<usize>() - 2 - 2 * sides.len()) as f64);
            cells[link as usize] = Cell { triangles, open, ..cells[link as usize] };
            self.moments.add_features(cells[link as usize].values(), 1.0);
        }
        self.imprecise.drain(..).for_each(|link| self.is_imprecise[link as usize] = false);
    }

    /// Fills `out` with `beta . (w, u, g)`.
    pub fn combine(&mut self, graph: &Graph, beta: [f64; 3], out: &mut [f64]) {
        let score = self.scorer(graph, beta);
        out.iter_mut().zip(&self.cells).for_each(|(out, cell)| *out = score(cell));
    }

    /// The same for some links.
    pub fn combine_some(
        &mut self,
        graph: &Graph,
        beta: [f64; 3],
        links: &[LinkId],
        out: &mut [f64],
    ) {
        let score = self.scorer(graph, beta);
        links.iter().for_each(|&link| out[link as usize] = score(&self.cells[link as usize]));
    }

    /// The links whose own tendency falls when the next step pushes a contact out of the window.
    pub fn falling(&self) -> impl Iterator<Item = LinkId> {
        let counts = |&(link, age): &(LinkId, u32)| {
            self.kernel.still_counts(self.window(), age) && self.cells[link as usize].root > 0.0
        };
        self.activity.expiring().filter(counts).map(|(link, _)| link)
    }

    /// Mends the sums that have lost precision, and gives the score of a cell.
    fn scorer(&mut self, graph: &Graph, beta: [f64; 3]) -> impl Fn(&Cell) -> f64 + use<> {
        if is_cheaper_afresh(graph, self.imprecise.iter().copied()) {
            self.start_afresh(graph);
        }
        while let Some(link) = self.imprecise.pop() {
            self.is_imprecise[link as usize] = false;
            let (ego, cells) = (graph.ego(link), &mut self.cells);
            let product = |&[a, b]: &[LinkId; 2]| cells[a as usize].root * cells[b as usize].root;
            let triangles = ego.triangles.iter().map(product).sum();
            let open = ego.open.iter().map(|&other| cells[other as usize].own).sum();
            (cells[link as usize].triangles.sum, cells[link as usize].open.sum) = (triangles, open);
        }
        let beta = beta.map(|beta| beta * (-self.log_scale).exp());
        move |cell| {
            let [w, u, g] = cell.values();
            beta[0] * w + beta[1] * u + beta[2] * g
        }
    }

    fn decay(&mut self) {
        self.steps_since_reset += 1;
        self.log_scale = self.kernel.tau * f64::from(self.steps_since_reset);
        if self.log_scale > MAX_LOG_SCALE {
            let (factor, root) = ((-self.log_scale).exp(), (-self.log_scale / 2.0).exp());
            for cell in &mut self.cells {
                cell.own *= factor;
                cell.root *= root;
                cell.triangles.sum *= factor;
                cell.open.sum *= factor;
            }
            self.moments.scale_features(factor);
            (self.log_scale, self.steps_since_reset) = (0.0, 0);
        }
    }

    /// Sets a link's own tendency and passes the change on to its neighbours, unless all start afresh.
    fn set_own<const TRAINING: bool, const FALLS: bool>(
        &mut self,
        graph: &Graph,
        link: LinkId,
        own: f64,
        is_afresh: bool,
    ) {
        let before = self.cells[link as usize];
        let (change, root_change) = (own - before.own, own.sqrt() - before.root);
        self.edit(link, |cell| (cell.own, cell.root) = (own, own.sqrt()));
        if is_afresh {
            return;
        }
        let ego = graph.ego(link);
        if FALLS {
            for &[a, b] in &ego.triangles {
                for (side, other) in [(a, b), (b, a)] {
                    let removed = -root_change * self.cells[other as usize].root;
                    self.note_removal(side, removed, self.cells[side as usize].triangles.sum);
                }
            }
            for &other in &ego.open {
                self.note_removal(other, -change, self.cells[other as usize].open.sum);
            }
        }

        let cells = &mut self.cells[..];
        let [mut u, mut wu, mut uu, mut g, mut wg, mut gg, mut ug] = [0.0; 7];
        for &[a, b] in &ego.triangles {
            let roots = [cells[b as usize].root, cells[a as usize].root];
            for (side, root) in [a, b].into_iter().zip(roots) {
                let (cell, added) = (&mut cells[side as usize], root_change * root);
                if TRAINING {
                    let step = added * cell.triangles.weight;
                    u += step;
                    wu += step * cell.own;
                    uu += step * (2.0 * cell.triangles.value() + step);
                    ug += step * cell.open.value();
                }
                cell.triangles.sum += added;
            }
        }
        for &other in &ego.open {
            let cell = &mut cells[other as usize];
            if TRAINING {
                let step = change * cell.open.weight;
                g += step;
                wg += step * cell.own;
                gg += step * (2.0 * cell.open.value() + step);
                ug += step * cell.triangles.value();
            }
            cell.open.sum += change;
        }
        let xx = [[0.0, wu, wg], [0.0, uu, ug], [0.0, 0.0, gg]];
        self.moments.add(&Moments { x: [0.0, u, g], xx, ..Moments::default() }, 1.0);
    }

    /// Adds a new candidate, which changes the kind and number of its neighbours' neighbours.
    fn admit(&mut self, graph: &Graph, link: LinkId) {
        let ego = graph.ego(link);
        let mut new = Cell::default();
        if self.activity.history.is_empty() {
            new.triangles.count_in(ego.triangles.len() as f64);
            new.open.count_in(ego.open.len() as f64);
            return self.cells.push(new);
        }
        let (closed, later): (Vec<[LinkId; 2]>, Vec<_>) =
            ego.triangles.iter().partition(|sides| sides.iter().all(|&side| side < link));
        for [a, b] in closed {
            new.triangles.sum += self.cells[a as usize].root * self.cells[b as usize].root;
            new.triangles.count_in(1.0);
            for (side, other) in [(a, b), (b, a)] {
                let removed = self.cells[other as usize].own;
                self.note_removal(side, removed, self.cells[side as usize].open.sum);
                self.edit(side, |cell| {
                    cell.triangles.count_in(1.0);
                    cell.open.count_in(-1.0);
                    cell.open.sum -= removed;
                });
            }
        }
        for &other in ego.open.iter().chain(later.as_flattened()).filter(|&&other| other < link) {
            new.open.sum += self.cells[other as usize].own;
            new.open.count_in(1.0);
            self.edit(other, |cell| cell.open.count_in(1.0));
        }
        self.moments.add_features(new.values(), 1.0);
        self.cells.push(new);
    }

    fn edit(&mut self, link: LinkId, change: impl FnOnce(&mut Cell)) {
        let cell = &mut self.cells[link as usize];
        self.moments.add_features(cell.values(), -1.0);
        change(cell);
        self.moments.add_features(cell.values(), 1.0);
    }

    fn note_removal(&mut self, link: LinkId, removed: f64, from: f64) {
        if removed > SAFE_REMOVAL * from && !self.is_imprecise[link as usize] {
            self.is_imprecise[link as usize] = true;
            self.imprecise.push(link);
        }
    }
}

/// Whether visiting the neighbours of these links takes far longer than finding all triangles.
fn is_cheaper_afresh(graph: &Graph, links: impl Iterator<Item = LinkId>) -> bool {
    const CLEARLY: usize = 32;
    let neighbours: usize = links.flat_map(|link| graph.degrees(link)).sum();
    let lesser_degrees = || {
        (0..graph.link_count() as LinkId)
            .map(|link| graph.degrees(link))
            .map(|[a, b]| a.min(b))
            .sum::<usize>()
    };
    neighbours > CLEARLY * graph.link_count() && neighbours > CLEARLY * lesser_degrees()
}
