//! Whole columns in and out of Python, through the Arrow C interface.

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatch, RecordBatchIterator, StringViewArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

const STREAM: &std::ffi::CStr = c"arrow_array_stream";

/// One or more batches of rows with one schema, for `polars.DataFrame(table)`.
#[pyclass(frozen, module = "pawdoku._engine")]
pub struct Table(pub Vec<RecordBatch>);

#[pymethods]
impl Table {
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        // The interface lets a producer ignore the request.
        drop(requested_schema);
        let batches =
            RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
    }
}

/// The chunks of the first column of a polars frame, which must hold strings.
pub fn first_column(frame: &Bound<'_, PyAny>) -> PyResult<Vec<StringViewArray>> {
    let capsule = frame.call_method0("__arrow_c_stream__")?;
    let stream = capsule.cast::<PyCapsule>()?.pointer_checked(Some(STREAM))?;
    let mismatch = |error: &dyn std::fmt::Display| {
        PyTypeError::new_err(format!("expected a column of strings: {error}"))
    };
    // SAFETY: a capsule of this name holds an ArrowArrayStream; `from_raw` moves it out and leaves
    // a released one for the capsule's destructor.
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) };
    let chunks = reader.map_err(|error| mismatch(&error))?.map(|batch| {
        let batch = batch.map_err(|error| mismatch(&error))?;
        let strings = batch.columns().first().and_then(|column| column.as_string_view_opt());
        strings.cloned().ok_or_else(|| mismatch(&batch.schema()))
    });
    chunks.collect()
}
