use linkcast_network::{Graph, LinkId};

/// Why a model could not be set up or fitted.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

/// One snapshot, real or predicted.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Its time in ticks.
    pub time: i64,
    /// The active links, sorted.
    pub contacts: &'a [LinkId],
}

/// A predictor of which links will be active.
///
/// `graph` always holds the candidate links. Under the past-only protocol it grows between calls,
/// and includes the links of the step being observed.
pub trait Model: Send {
    /// Takes in the next snapshot. Parameters stay as they are.
    fn observe(&mut self, graph: &Graph, step: Step<'_>);

    /// Fits the parameters to the window that ends with the latest snapshot.
    fn fit(&mut self, _graph: &Graph) -> Result<(), Error> {
        Ok(())
    }

    /// Fills `out` with one finite score per candidate, for `gap` steps after the latest snapshot.
    fn tendencies(&mut self, graph: &Graph, gap: usize, out: &mut [f64]);

    /// A copy that keeps the fitted parameters and can be fed predicted snapshots.
    fn frozen(&self) -> Box<dyn Model>;

    /// A quicker way to rescore a frozen copy, if a snapshot moves only links near it.
    fn locally(&mut self) -> Option<&mut dyn Local> {
        None
    }

    /// The fitted values, in the order of its registry entry's `fitted`.
    fn fitted(&self) -> Vec<f64> {
        Vec::new()
    }

    /// What a reader of its scores should know, such as that it fell back on something simpler.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Fails if it, or a frozen copy of it, could not give the scores that it was asked for.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The gaps at which the tendencies change, from 1. The paper's models ignore the gap.
    fn gap_bands(&self) -> &[usize] {
        &[1]
    }

    /// Fills `out` with the scores that best rank the links at `gap`. These are the tendencies,
    /// unless a model has found on its past that something simpler ranks better.
    fn ranking(&mut self, graph: &Graph, gap: usize, out: &mut [f64]) {
        self.tendencies(graph, gap, out);
    }
}

/// A frozen model whose links keep their order unless a snapshot stirs them.
pub trait Local {
    /// Tells of the links that are stirred while these are active, and of those that are by what
    /// leaves the window with the next step.
    fn stirred(&self, graph: &Graph, active: &[LinkId], tell: &mut dyn FnMut(LinkId));

    /// Sets the tendencies of these links, which include every one that was ever stirred.
    fn rescore(&mut self, graph: &Graph, links: &[LinkId], out: &mut [f64]);
}
