//! What a kind of plot must provide.

use std::fmt;

use anyhow::Result;

use crate::canvas::{Canvas, Place};
use crate::chart::Chart;
use crate::curves::Curve;
use crate::pen::Pen;

/// A kind of plot. [`KINDS`](crate::kinds::KINDS) lists them.
#[derive(Clone, Copy)]
pub struct Kind {
    /// Its name in specs.
    pub name: &'static str,
    pub(crate) axes: Axes,
    /// Draws the curves of one panel.
    pub(crate) draw: fn(&mut Chart<'_, '_>, &[Curve]) -> Result<()>,
    /// Draws a pen's entry in the key, about this centre and at most two font sizes wide.
    pub(crate) swatch: fn(&Canvas<'_>, Place, Pen) -> Result<()>,
}

/// What the axes of a kind of plot are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axes {
    /// Number lines, unless `x` holds names.
    Numbers,
    /// A slot for each value of `x`, and a `y` that includes zero.
    Slots,
    /// A slot for each value of `x` and of `y`, and colours for `value`.
    Cells,
    /// None are drawn, and each point has a second end.
    Hidden,
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
