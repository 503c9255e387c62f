//! Reading contact files as people save them, fetching the catalogued data sets, and writing
//! files without harming others.
//!
//! The reader takes a layout only when the file leaves one reading. Otherwise it stops with a
//! message that names the setting to give.
//!
//! ```
//! use linkcast_io::{ReadOptions, Recording, Source};
//!
//! let text = "Time;Source;Target\r\n0;Ana;Bo\r\n20;Bo;Ana\r\n";
//! let source = Source::Bytes { name: "example".into(), bytes: text.as_bytes().into() };
//! let loaded = Recording::read(&source, &ReadOptions::default())?.network(&Default::default())?;
//! assert_eq!((loaded.network.link_count(), loaded.network.step_count()), (1, 2));
//! # Ok::<(), linkcast_io::Error>(())
//! ```

mod atomic;
mod catalog;
mod contacts;
mod download;
mod duration;
mod error;
mod folder;
pub mod limits;
mod parquet;
mod source;
mod writer;

pub use atomic::{Durability, abandon_writes, write_atomically, write_with};
pub use catalog::{Catalog, CatalogEntry, Locations, Verified, digest};
pub use contacts::{
    Binning, DateOrder, DecimalMark, Groups, Loaded, Months, ReadOptions, Recording, RowCounts,
    Score, format_time, parse_time,
};
pub use download::{Downloader, Transfer};
pub use duration::Duration;
pub use error::{Error, Result};
pub use folder::OutputFolder;
pub use source::{Source, read_text};
pub use writer::write_rows;
