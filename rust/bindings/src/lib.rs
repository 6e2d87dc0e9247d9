//! `pawdoku._engine`: the JSON interface, whole columns for batches, the GIL and signals.

mod arrow;
mod errors;
mod game;
mod generator;
mod watch;

#[pyo3::pymodule(gil_used = true)]
mod _engine {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{arrow::Table, game::Game, generator::Generator};

    #[pyfunction]
    fn call(py: Python<'_>, request: &str) -> String {
        py.detach(|| pawdoku_api::call(request))
    }
}
