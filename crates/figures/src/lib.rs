//! Figures and reports, drawn from result frames alone. Redrawing needs no data set and no model.
//!
//! A figure is laid out in points, drawn once as SVG, and converted for PNG and PDF with a built-in font.
//!
//! ```
//! use linkcast_figures::{Legend, Plot};
//! use linkcast_tables::csv;
//!
//! let table = csv::read(b"lag,jaccard\n1,0.5\n10,0.2\n", &csv::NAME_COLUMNS)?;
//! let plot = Plot { x: "lag".into(), y: vec!["jaccard".into()], width_mm: Some(85.0), ..Plot::default() };
//! assert!(linkcast_figures::draw(&plot, &table, &Legend::default(), None)?.starts_with(r#"<svg width="85mm""#));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod axis;
mod canvas;
mod chart;
mod convert;
mod curves;
mod figure;
mod font;
mod grid;
mod key;
mod kind;
pub mod kinds;
mod legend;
mod pen;
mod plot;
mod report;
mod selection;
mod series;

pub use axis::Scale;
pub use convert::Format;
pub use figure::draw;
pub use kind::Kind;
pub use legend::Legend;
pub use plot::{Look, Plot, Reference, one_or_many};
pub use report::{Credit, Fact, Item, Part, Report, Section, pages};
