//! Rows of results as columns for polars.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use pawdoku_api::rows::{Column, Row, columns};
use pawdoku_base::results::Extras;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{Array, CAPSULE, Schema, Stream};

/// Rows turned into columns at a time, so that memory holds few of them twice.
pub const BATCH_ROWS: usize = 16_384;
const NULLABLE: i64 = 2;

struct Values {
    name: CString,
    format: &'static CStr,
    validity: Vec<u8>,
    nulls: usize,
    /// The numbers' bits, or where each string starts in `text` and where the last one ends.
    words: Vec<u64>,
    text: Option<String>,
}

#[derive(Clone)]
pub struct Batch {
    rows: usize,
    columns: Vec<Arc<Values>>,
}

impl Batch {
    pub fn of(rows: &[Row], extras: Extras) -> Self {
        let values = |(name, column): (String, Column)| {
            let (format, mut text) = match column {
                Column::Text(_) => (c"U", Some(String::with_capacity(1))),
                Column::Count(_) => (c"l", None),
                Column::Number(_) => (c"g", None),
            };
            let (mut validity, mut nulls) = (vec![0; rows.len().div_ceil(8)], 0);
            let mut words = Vec::with_capacity(rows.len() + 1);
            words.extend(text.as_ref().map(|_| 0));
            for (index, row) in rows.iter().enumerate() {
                let word = match (&column, &mut text) {
                    (Column::Count(get), _) => get(row).map(u64::from),
                    (Column::Number(get), _) => get(row).map(f64::to_bits),
                    (Column::Text(get), text) => {
                        get(row).zip(text.as_mut()).map(|(value, text)| {
                            text.push_str(&value);
                            text.len() as u64
                        })
                    }
                };
                validity[index / 8] |= u8::from(word.is_some()) << (index % 8);
                nulls += usize::from(word.is_none());
                words.push(word.or(words.last().copied()).unwrap_or(0));
            }
            let name = CString::new(name).unwrap_or_default();
            Arc::new(Values { name, format, validity, nulls, words, text })
        };
        Self { rows: rows.len(), columns: columns(extras).into_iter().map(values).collect() }
    }
}

/// What an exported structure points into. A child that the consumer moved out is already released.
struct Owner<T> {
    _values: Option<Arc<Values>>,
    buffers: Vec<*const c_void>,
    _children: Vec<T>,
    pointers: Vec<*mut T>,
}

impl<T> Owner<T> {
    fn leak(
        values: Option<&Arc<Values>>,
        buffers: Vec<*const c_void>,
        mut children: Vec<T>,
    ) -> &'static mut Self {
        let pointers = children.iter_mut().map(std::ptr::from_mut).collect();
        Box::leak(Box::new(Self {
            _values: values.cloned(),
            buffers,
            _children: children,
            pointers,
        }))
    }
}

macro_rules! release {
    ($structure:ty, $private:ty) => {{
        unsafe extern "C" fn release(structure: *mut $structure) {
            // SAFETY: it is called once, on a structure whose private data we boxed.
            unsafe {
                drop(Box::from_raw((*structure).private_data.cast::<$private>()));
                (*structure).release = None;
            }
        }
        Some(release)
    }};
}

/// Of one column, or else of the struct of its `children`.
fn schema(values: Option<&Arc<Values>>, children: Vec<Schema>) -> Schema {
    let owner = Owner::leak(values, Vec::new(), children);
    Schema {
        format: values.map_or(c"+s", |values| values.format).as_ptr(),
        name: values.map_or(c"", |values| &values.name).as_ptr(),
        metadata: null(),
        flags: NULLABLE,
        n_children: owner.pointers.len() as i64,
        children: owner.pointers.as_mut_ptr(),
        dictionary: null_mut(),
        release: release!(Schema, Owner<Schema>),
        private_data: std::ptr::from_mut(owner).cast(),
    }
}

fn array(rows: usize, values: Option<&Arc<Values>>, children: Vec<Array>) -> Array {
    let buffers = values.map_or(vec![null()], |values| {
        let text = values.text.as_ref().map(|text| text.as_ptr().cast());
        [values.validity.as_ptr().cast(), values.words.as_ptr().cast()]
            .into_iter()
            .chain(text)
            .collect()
    });
    let owner = Owner::leak(values, buffers, children);
    Array {
        length: rows as i64,
        null_count: values.map_or(0, |values| values.nulls as i64),
        offset: 0,
        n_buffers: owner.buffers.len() as i64,
        n_children: owner.pointers.len() as i64,
        buffers: owner.buffers.as_mut_ptr(),
        children: owner.pointers.as_mut_ptr(),
        dictionary: null_mut(),
        release: release!(Array, Owner<Array>),
        private_data: std::ptr::from_mut(owner).cast(),
    }
}

/// The batches, and how many have been read.
type Reader = (Vec<Batch>, usize);

unsafe extern "C" fn get_schema(stream: *mut Stream, out: *mut Schema) -> c_int {
    // SAFETY: the stream is ours, and `out` is for us to fill.
    unsafe {
        let (batches, _) = &*(*stream).private_data.cast::<Reader>();
        let fields = batches[0].columns.iter().map(|values| schema(Some(values), Vec::new()));
        out.write(schema(None, fields.collect()));
    }
    0
}

unsafe extern "C" fn get_next(stream: *mut Stream, out: *mut Array) -> c_int {
    // SAFETY: as above.
    unsafe {
        let (batches, read) = &mut *(*stream).private_data.cast::<Reader>();
        out.write(batches.get(*read).map_or_else(Array::released, |Batch { rows, columns }| {
            array(
                *rows,
                None,
                columns.iter().map(|values| array(*rows, Some(values), Vec::new())).collect(),
            )
        }));
        *read += 1;
    }
    0
}

extern "C" fn get_last_error(_: *mut Stream) -> *const c_char {
    null()
}

/// One or more batches of rows with one schema, for `polars.DataFrame(table)`.
#[pyclass(frozen, module = "pawdoku._engine")]
pub struct Table(pub Vec<Batch>);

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
        let reader: Box<Reader> = Box::new((self.0.clone(), 0));
        let stream = Stream {
            get_schema: Some(get_schema),
            get_next: Some(get_next),
            get_last_error: Some(get_last_error),
            release: release!(Stream, Reader),
            private_data: Box::into_raw(reader).cast(),
        };
        PyCapsule::new_with_value(py, stream, CAPSULE)
    }
}
