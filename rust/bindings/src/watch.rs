//! Long work without the GIL, with progress and Ctrl-C.

use std::sync::OnceLock;

use pawdoku_base::parallel::{Stopped, Watch};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

/// Runs `work` detached from Python. A signal handler or `progress` that raises stops it.
pub fn watched<T: Send>(
    py: Python<'_>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Watch) -> Result<T, Stopped> + Send,
) -> PyResult<T> {
    let raised = OnceLock::new();
    let poll = |done: u64| {
        let polled = Python::try_attach(|py| {
            py.check_signals()?;
            progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, (done,)).map(drop))
        });
        polled.is_some_and(|result| result.map_err(|error| raised.set(error)).is_ok())
    };
    let result = py.detach(|| work(&Watch::new(&poll)));
    match raised.into_inner() {
        Some(error) => Err(error),
        None => result.map_err(|stopped| PyKeyboardInterrupt::new_err(stopped.to_string())),
    }
}
