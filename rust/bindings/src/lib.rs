//! `pawdoku._engine`: the JSON interface, whole columns for batches, the GIL and signals.

mod arrow;
mod errors;
mod game;
mod generator;
mod settings;
mod watch;

use pyo3::ffi;

/// Python's way in. The module's own start is compiled for newer processors, so this comes first.
///
/// # Safety
/// Only Python's import calls it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInit__engine() -> *mut ffi::PyObject {
    unsafe extern "C" {
        fn PyInit_checked_engine() -> *mut ffi::PyObject;
    }
    if pawdoku_api::processor::is_too_old() {
        let message = concat!(pawdoku_api::too_old!(), "\0");
        // SAFETY: an import holds the GIL, and the message ends in NUL.
        unsafe { ffi::PyErr_SetString(ffi::PyExc_ImportError, message.as_ptr().cast()) };
        return std::ptr::null_mut();
    }
    // SAFETY: PyO3 defines it for the module below. It is hidden, so that none of it is inlined here.
    unsafe { std::hint::black_box(PyInit_checked_engine as unsafe extern "C" fn() -> _)() }
}

#[pyo3::pymodule(gil_used = true)]
mod checked_engine {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{arrow::Table, game::Game, generator::Generator, settings::with_settings};

    #[pyfunction]
    fn call(py: Python<'_>, request: &str) -> String {
        py.detach(|| pawdoku_api::call(request))
    }
}
