//! Between Python's values and linkcast's.

use linkcast_engine::Outcome;
use linkcast_spec::Override;
use linkcast_tables::{Cell, DataFrame, frame};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use toml::{Table, Value};

pub type Columns<'py> = Bound<'py, PyDict>;

/// Keyword arguments, as the keys of a spec.
pub struct Keywords(pub Table);

impl Keywords {
    pub fn overrides(self) -> Vec<Override> {
        self.0.into_iter().map(|(key, value)| Override::new(&key, value)).collect()
    }
}

impl<'py> FromPyObject<'_, 'py> for Keywords {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let given = object.cast::<PyDict>()?.iter().filter(|(_, value)| !value.is_none());
        given
            .map(|(key, value)| Ok((key.extract()?, to_toml(&value)?)))
            .collect::<PyResult<_>>()
            .map(Self)
    }
}

fn to_toml(value: &Bound<'_, PyAny>) -> PyResult<Value> {
    Ok(if value.is_instance_of::<PyBool>() {
        Value::Boolean(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        Value::Integer(value.extract()?)
    } else if value.is_instance_of::<PyFloat>() {
        Value::Float(value.extract()?)
    } else if value.is_instance_of::<PyString>() {
        Value::String(value.extract()?)
    } else if value.is_instance_of::<PyDict>() {
        Value::Table(value.extract::<Keywords>()?.0)
    } else if let Ok(plain) = value.call_method0("tolist") {
        // NumPy's numbers and arrays count as Python's.
        to_toml(&plain)?
    } else if let Ok(items) = value.extract::<Vec<Bound<'_, PyAny>>>() {
        Value::Array(items.iter().map(to_toml).collect::<PyResult<_>>()?)
    } else {
        return Err(PyTypeError::new_err(format!(
            "a setting is a number, a string or a list of them, not {}",
            value.repr()?
        )));
    })
}

/// A missing cell is NaN, which keeps numeric columns numeric.
pub fn to_python<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Missing => f64::NAN.into_bound_py_any(py),
        Cell::Flag(flag) => flag.into_bound_py_any(py),
        Cell::Integer(number) => number.into_bound_py_any(py),
        Cell::Number(number) => number.into_bound_py_any(py),
        Cell::Text(text) => text.into_bound_py_any(py),
    }
}

/// A table as a dict of lists.
pub fn columns<'py>(py: Python<'py>, table: &DataFrame) -> PyResult<Columns<'py>> {
    let columns = PyDict::new(py);
    for (name, cells) in frame::to_columns(table) {
        columns.set_item(
            name,
            cells.iter().map(|cell| to_python(py, cell)).collect::<PyResult<Vec<_>>>()?,
        )?;
    }
    Ok(columns)
}

/// The same from rows that each have one cell per column.
pub fn columns_of_rows<'py>(
    py: Python<'py>,
    names: &[&str],
    rows: impl Iterator<Item = Vec<Cell>>,
) -> PyResult<Columns<'py>> {
    let (columns, lists) =
        (PyDict::new(py), Vec::from_iter(names.iter().map(|_| PyList::empty(py))));
    for row in rows {
        lists.iter().zip(&row).try_for_each(|(list, cell)| list.append(to_python(py, cell)?))?;
    }
    names.iter().zip(lists).try_for_each(|(name, list)| columns.set_item(name, list))?;
    Ok(columns)
}

/// Every result table, by name.
pub fn tables<'py>(py: Python<'py>, outcome: &Outcome) -> PyResult<Bound<'py, PyDict>> {
    let tables = PyDict::new(py);
    outcome
        .tables
        .iter()
        .try_for_each(|(name, table)| tables.set_item(name, columns(py, &table.frame)?))?;
    Ok(tables)
}
