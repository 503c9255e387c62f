//! Result tables, as polars frames that know their keys and measures.
//!
//! A [`Measure`] is declared once, and everything that shows or averages it reads that declaration.
//! An estimate keeps the [`Blocks`] behind it, so a paired comparison or a mean over rows gets an
//! interval of its own.
//!
//! ```
//! use linkcast_tables::{Key, KeyColumn, Measure, Role, TableBuilder, View, csv};
//!
//! static AUPR: Measure = Measure::new("aupr", "AUPR", "Average precision.").higher_is_better();
//! let mut table = TableBuilder::new(vec![KeyColumn::new("model", Role::Model)], vec![AUPR.clone()]);
//! table.row(&[Key::new("model", "last")]).set(&AUPR, 0.25);
//! table.row(&[Key::new("model", "sd")]).set(&AUPR, 0.5);
//! let best_first = View { sort: Some("aupr".into()), ..View::default() }.of(&table.finish()?, None)?;
//! assert_eq!(csv::write(&best_first.frame)?, b"model,aupr\nsd,0.5\nlast,0.25\n");
//! # Ok::<(), anyhow::Error>(())
//! ```

mod builder;
mod cell;
mod contest;
pub mod csv;
mod filter;
pub mod frame;
mod interval;
pub mod latex;
mod leaderboard;
mod mean;
mod measure;
mod readable;
mod reshape;
pub mod spreadsheet;
mod table;
mod view;

pub use builder::{Key, Row, TableBuilder};
pub use cell::Cell;
pub use contest::Contest;
pub use filter::{Condition, Filter};
pub use interval::{Blocks, Estimate, RangeKind, Weighted};
pub use measure::{BLOCKS, Better, Mean, Measure, RANGE, bounds_of};
pub use polars::prelude::DataFrame;
pub use readable::{Readable, Shown};
pub use table::{KeyColumn, ResultTable, Role};
pub use view::View;
