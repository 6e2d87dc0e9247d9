//! The exceptions are defined in Python, where users catch them.

use pawdoku_api::Error;
use pyo3::prelude::*;

pub fn raised(error: Error) -> PyErr {
    Python::attach(|py| {
        let make = py.import("pawdoku.errors")?.getattr("engine_error")?;
        make.call1((error.kind.name(), error.message)).map(PyErr::from_value)
    })
    .unwrap_or_else(|failure| failure)
}
