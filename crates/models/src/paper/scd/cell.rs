//! The features of one link, as sums.

/// A sum over some of a link's neighbours, and the weight that makes it their mean.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub sum: f64,
    pub weight: f64,
}

impl Mean {
    pub fn value(self) -> f64 {
        self.sum * self.weight
    }

    pub fn count_in(&mut self, more: f64) {
        let count = if self.weight > 0.0 { self.weight.recip().round() } else { 0.0 } + more;
        self.weight = if count > 0.0 { count.recip() } else { 0.0 };
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub own: f64,
    /// The square root of `own`, which outlives it when it underflows.
    pub root: f64,
    pub triangles: Mean,
    pub open: Mean,
}

impl Cell {
    pub fn values(&self) -> [f64; 3] {
        [self.own, self.triangles.value(), self.open.value()]
    }
}
