//! A column of strings from polars, without copying them.

use std::ffi::CStr;
use std::slice::from_raw_parts;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{Array, CAPSULE, Schema, Stream};

/// A longer string stands in a data buffer, and a view gives its place.
const LONGEST_INLINE: usize = 12;

/// The batches of a frame whose one column holds string views.
pub struct Strings(Vec<Array>);

impl Strings {
    pub fn of(frame: &Bound<'_, PyAny>) -> PyResult<Self> {
        let capsule = frame.call_method0("__arrow_c_stream__")?;
        let stream = capsule.cast::<PyCapsule>()?.pointer_checked(Some(CAPSULE))?;
        // SAFETY: a capsule of this name holds a stream, which lives as long as `capsule`.
        unsafe { Self::read(stream.as_ptr().cast()) }
            .ok_or_else(|| PyTypeError::new_err("expected one column of strings"))
    }

    unsafe fn read(stream: *mut Stream) -> Option<Self> {
        let (mut schema, mut batches) = (Schema::released(), Vec::new());
        // SAFETY: the stream is live, and a call that returns 0 has filled in its argument.
        unsafe {
            let is_strings = (*stream).get_schema?(stream, &mut schema) == 0
                && schema.n_children == 1
                && CStr::from_ptr((**schema.children).format) == c"vu";
            is_strings.then_some(())?;
            loop {
                let mut batch = Array::released();
                ((*stream).get_next?(stream, &mut batch) == 0).then_some(())?;
                if batch.release.is_none() {
                    return Some(Self(batches));
                }
                batches.push(batch);
            }
        }
    }

    pub fn texts(&self) -> Vec<Option<&str>> {
        let rows = self.0.iter().flat_map(|batch| {
            // SAFETY: the schema has one child, of string views, with a row for each of the batch.
            (batch.offset..batch.offset + batch.length)
                .map(|row| unsafe { text(&**batch.children, row) })
        });
        rows.collect()
    }
}

/// The buffers of string views are the validity bits, the views, and then the data.
unsafe fn text(column: &Array, row: i64) -> Option<&str> {
    let row = (column.offset + row) as usize;
    // SAFETY: the caller promises such a column and row; Arrow's strings are UTF-8.
    unsafe {
        let buffer = |index: usize| column.buffers.add(index).read().cast::<u8>();
        if !buffer(0).is_null() && buffer(0).add(row / 8).read() >> (row % 8) & 1 == 0 {
            return None;
        }
        let view = buffer(1).add(16 * row);
        let [length, _, data, start] =
            view.cast::<[u32; 4]>().read_unaligned().map(|word| word as usize);
        let first =
            if length <= LONGEST_INLINE { view.add(4) } else { buffer(2 + data).add(start) };
        Some(std::str::from_utf8_unchecked(from_raw_parts(first, length)))
    }
}
