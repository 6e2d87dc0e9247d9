//! Whole columns in and out of Python, through the Arrow C stream interface.
//!
//! Three types of column need little of it, and the Arrow crates take as long to compile as the engine.

mod export;
mod import;

use std::ffi::{CStr, c_char, c_int, c_void};

pub use export::{BATCH_ROWS, Batch, Table};
pub use import::Strings;

const CAPSULE: &CStr = c"arrow_array_stream";

// The interface's three structures. One whose `release` is null is released, and all zeros is one.

#[repr(C)]
struct Schema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *mut *mut Schema,
    dictionary: *mut Schema,
    release: Option<unsafe extern "C" fn(*mut Schema)>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut Array,
    dictionary: *mut Array,
    release: Option<unsafe extern "C" fn(*mut Array)>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Stream {
    get_schema: Option<unsafe extern "C" fn(*mut Stream, *mut Schema) -> c_int>,
    get_next: Option<unsafe extern "C" fn(*mut Stream, *mut Array) -> c_int>,
    get_last_error: Option<unsafe extern "C" fn(*mut Stream) -> *const c_char>,
    release: Option<unsafe extern "C" fn(*mut Stream)>,
    private_data: *mut c_void,
}

macro_rules! owned {
    ($($structure:ident),*) => {$(
        impl Drop for $structure {
            fn drop(&mut self) {
                if let Some(release) = self.release {
                    // SAFETY: the structure is ours, and not yet released.
                    unsafe { release(self) }
                }
            }
        }
    )*};
}

owned!(Schema, Array, Stream);

impl Schema {
    fn released() -> Self {
        // SAFETY: every field is an integer, a raw pointer or an optional function.
        unsafe { std::mem::zeroed() }
    }
}

impl Array {
    fn released() -> Self {
        // SAFETY: as for a schema.
        unsafe { std::mem::zeroed() }
    }
}

// SAFETY: the interface lets a stream move between threads, and ours holds only shared batches.
unsafe impl Send for Stream {}
