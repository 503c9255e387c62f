//! Contacts as Python hands them over: a path, Parquet in memory, or a pandas frame's arrays.

use std::path::PathBuf;

use linkcast_io::Source;
use polars::prelude::{
    BinaryChunked, Column, DataFrame, Float64Chunked, Int64Chunked, IntoSeries, Series,
    StringChunked, TimeUnit,
};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

#[derive(FromPyObject)]
pub enum Input {
    Parquet(PyBackedBytes),
    Columns(Vec<(String, Values)>),
    Path(PathBuf),
}

/// One column. Arrays are little-endian, with eight bytes to a value.
#[derive(FromPyObject)]
pub enum Values {
    Integers {
        #[pyo3(item)]
        integers: PyBackedBytes,
    },
    Floats {
        #[pyo3(item)]
        floats: PyBackedBytes,
    },
    /// Nanoseconds since 1970.
    Moments {
        #[pyo3(item)]
        moments: PyBackedBytes,
    },
    /// Nanoseconds.
    Lengths {
        #[pyo3(item)]
        lengths: PyBackedBytes,
    },
    /// Places among the texts, or -1.
    Texts {
        #[pyo3(item)]
        codes: PyBackedBytes,
        #[pyo3(item)]
        texts: Vec<PyBackedStr>,
    },
    Binary {
        #[pyo3(item)]
        codes: PyBackedBytes,
        #[pyo3(item)]
        binary: Vec<PyBackedBytes>,
    },
}

fn integers(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes)
}

/// NumPy marks a missing time with the lowest integer.
fn times(bytes: &[u8]) -> Int64Chunked {
    integers(bytes).map(|nanos| Some(nanos).filter(|&nanos| nanos != i64::MIN)).collect()
}

impl Values {
    fn series(&self) -> Series {
        match self {
            Self::Integers { integers: bytes } => {
                Int64Chunked::from_vec("".into(), integers(bytes).collect()).into_series()
            }
            Self::Floats { floats } => Float64Chunked::from_vec(
                "".into(),
                integers(floats).map(|bits| f64::from_bits(bits as u64)).collect(),
            )
            .into_series(),
            Self::Moments { moments } => {
                times(moments).into_datetime(TimeUnit::Nanoseconds, None).into_series()
            }
            Self::Lengths { lengths } => {
                times(lengths).into_duration(TimeUnit::Nanoseconds).into_series()
            }
            Self::Texts { codes, texts } => integers(codes)
                .map(|code| texts.get(code as usize).map(|text| &**text))
                .collect::<StringChunked>()
                .into_series(),
            Self::Binary { codes, binary } => integers(codes)
                .map(|code| binary.get(code as usize).map(|bytes| &**bytes))
                .collect::<BinaryChunked>()
                .into_series(),
        }
    }
}

impl Input {
    pub fn source(self) -> anyhow::Result<Source> {
        Ok(match self {
            Self::Parquet(bytes) => Source::Bytes { name: "frame".into(), bytes: bytes[..].into() },
            Self::Columns(columns) => {
                let columns: Vec<Column> = columns
                    .iter()
                    .map(|(name, values)| values.series().with_name(name.into()).into())
                    .collect();
                Source::Frame(DataFrame::new(columns.first().map_or(0, Column::len), columns)?)
            }
            Self::Path(path) => Source::Path(path),
        })
    }
}
