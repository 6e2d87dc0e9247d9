//! Whole columns in and out of Python, through the Arrow C stream interface.

use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{
    ArrayRef, Float64Array, Int64Array, LargeStringArray, RecordBatch, RecordBatchIterator,
    StringViewArray,
};
use pawdoku_api::rows::{Column, Row, columns};
use pawdoku_base::results::Extras;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

const CAPSULE: &CStr = c"arrow_array_stream";
/// Rows turned into columns at a time, so that memory holds few of them twice.
pub const BATCH_ROWS: usize = 16_384;

/// The one column of a polars frame, without copying its strings.
pub struct Strings(Vec<StringViewArray>);

impl Strings {
    pub fn of(frame: &Bound<'_, PyAny>) -> PyResult<Self> {
        let capsule = frame.call_method0("__arrow_c_stream__")?;
        let stream = capsule.cast::<PyCapsule>()?.pointer_checked(Some(CAPSULE))?;
        // SAFETY: a capsule of this name holds a stream, which its reader may take over.
        let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) };
        let strings = |batch: RecordBatch| match batch.columns() {
            [column] => column.as_string_view_opt().cloned(),
            _ => None,
        };
        let batches = reader.ok().and_then(|all| all.map(|one| strings(one.ok()?)).collect());
        batches.map(Self).ok_or_else(|| PyTypeError::new_err("expected one column of strings"))
    }

    pub fn texts(&self) -> Vec<Option<&str>> {
        self.0.iter().flatten().collect()
    }
}

pub fn batch_of(rows: &[Row], extras: Extras) -> RecordBatch {
    let array = |column| -> ArrayRef {
        match column {
            Column::Text(get) => Arc::new(LargeStringArray::from_iter(rows.iter().map(get))),
            Column::Count(get) => {
                Arc::new(Int64Array::from_iter(rows.iter().map(|row| get(row).map(i64::from))))
            }
            Column::Number(get) => Arc::new(Float64Array::from_iter(rows.iter().map(get))),
        }
    };
    let arrays = columns(extras).into_iter().map(|(name, column)| (name, array(column), true));
    RecordBatch::try_from_iter_with_nullable(arrays).expect("each column has a value for each row")
}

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
        let reader =
            RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), CAPSULE)
    }
}
