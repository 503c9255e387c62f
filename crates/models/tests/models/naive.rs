//! The models as their definitions read, with no thought for speed.

use linkcast_network::Network;

pub struct Naive<'a> {
    pub network: &'a Network,
    pub window: usize,
}

impl Naive<'_> {
    pub fn state(&self, link: usize, step: usize) -> f64 {
        f64::from(self.network.snapshot(step).contains(&(link as u32)))
    }

    pub fn links(&self, target: usize) -> std::ops::Range<usize> {
        0..self.network.candidates(target).len()
    }

    pub fn steps(&self, target: usize) -> std::ops::Range<usize> {
        target.saturating_sub(self.window)..target
    }

    fn neighbours(&self, link: usize, target: usize) -> Vec<usize> {
        let ends = self.network.links();
        self.links(target)
            .filter(|&other| {
                other != link && ends[other].iter().any(|node| ends[link].contains(node))
            })
            .collect()
    }

    fn triangles(&self, link: usize, target: usize) -> Vec<(usize, usize)> {
        let (ends, neighbours) = (self.network.links(), self.neighbours(link, target));
        let far_end =
            |other: usize| ends[other].into_iter().find(|node| !ends[link].contains(node));
        let pairs = neighbours.iter().flat_map(|&j| neighbours.iter().map(move |&k| (j, k)));
        pairs.filter(|&(j, k)| j < k && far_end(j) == far_end(k)).collect()
    }

    pub fn sd(&self, tau: f64, target: usize) -> Vec<f64> {
        let tendency = |link| {
            self.steps(target)
                .map(|step| (-tau * (target - 1 - step) as f64).exp() * self.state(link, step))
                .sum()
        };
        self.links(target).map(tendency).collect()
    }

    pub fn scd_features(&self, tau: f64, target: usize) -> Vec<[f64; 3]> {
        let w = self.sd(tau, target);
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let features = |link: usize| {
            let triangles = self.triangles(link, target);
            let open = self
                .neighbours(link, target)
                .into_iter()
                .filter(|&other| triangles.iter().all(|&(j, k)| other != j && other != k));
            [
                w[link],
                mean(triangles.iter().map(|&(j, k)| w[j].sqrt() * w[k].sqrt()).collect()),
                mean(open.map(|other| w[other]).collect()),
            ]
        };
        self.links(target).map(features).collect()
    }

    pub fn cn(&self, target: usize) -> Vec<f64> {
        let closings = |(j, k)| {
            self.steps(target).map(|step| self.state(j, step) * self.state(k, step)).sum::<f64>()
        };
        self.links(target)
            .map(|link| self.triangles(link, target).into_iter().map(closings).sum())
            .collect()
    }

    pub fn cn_agg(&self, target: usize) -> Vec<f64> {
        let counts = self.sd(0.0, target);
        let closed = |link| {
            self.triangles(link, target)
                .into_iter()
                .filter(|&(j, k)| counts[j] * counts[k] > 0.0)
                .count() as f64
        };
        self.links(target).map(closed).collect()
    }

    pub fn markov(&self, target: usize) -> Vec<f64> {
        let chance = |link| {
            let from = (target - self.window..target - 1)
                .filter(|&step| self.state(link, step) == self.state(link, target - 1));
            let outcomes: Vec<f64> = from.map(|step| self.state(link, step + 1)).collect();
            if outcomes.is_empty() {
                0.5
            } else {
                outcomes.iter().sum::<f64>() / outcomes.len() as f64
            }
        };
        self.links(target).map(chance).collect()
    }

    /// Eq. 7.
    pub fn cdarn(&self, [q1, c, q2]: [f64; 3], target: usize) -> Vec<f64> {
        let chance = |link| {
            let neighbours = self.neighbours(link, target);
            let share = neighbours.iter().map(|&other| self.state(other, target - 1)).sum::<f64>()
                / neighbours.len().max(1) as f64;
            q1 * ((1.0 - c) * self.state(link, target - 1) + c * share) + (1.0 - q1) * q2
        };
        self.links(target).map(chance).collect()
    }

    pub fn cdarn_likelihood(&self, parameters: [f64; 3], target: usize) -> f64 {
        let step = |step: usize| {
            let chances = self.cdarn(parameters, step).into_iter().enumerate();
            chances
                .map(|(link, on)| if self.state(link, step) > 0.0 { on } else { 1.0 - on }.ln())
                .sum::<f64>()
        };
        (target - self.window + 1..target).map(step).sum()
    }
}

pub fn average_precision(scores: &[f64], positives: &[u32]) -> f64 {
    let precision = |&threshold: &f64| {
        let hits = positives
            .iter()
            .filter(|&&link| scores.get(link as usize).is_some_and(|&score| score >= threshold));
        hits.count() as f64 / scores.iter().filter(|&&score| score >= threshold).count() as f64
    };
    positives.iter().map(|&link| scores.get(link as usize).map_or(0.0, precision)).sum::<f64>()
        / positives.len() as f64
}
