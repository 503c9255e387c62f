//! Figures and reports, drawn from result tables alone. Redrawing needs no data set and no model.
//!
//! A figure is drawn once as SVG, and converted for PNG and PDF with a built-in font.
//!
//! ```
//! use linkcast_figures::{Legend, Plot};
//! use linkcast_io::Table;
//!
//! let table = Table::from_csv(b"lag,jaccard\n1,0.5\n10,0.2\n")?;
//! let plot = Plot { x: "lag".into(), y: vec!["jaccard".into()], ..Plot::default() };
//! assert!(linkcast_figures::draw(&plot, &table, &Legend::default(), None)?.starts_with("<svg"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod axis;
mod canvas;
mod convert;
mod figure;
mod legend;
mod panel;
mod plot;
mod report;
mod series;

pub use convert::Format;
pub use figure::draw;
pub use legend::Legend;
pub use plot::{Kind, Plot, Scale, one_or_many};
pub use report::{Credit, Item, MANIFEST, Report, Section, display_cells};
