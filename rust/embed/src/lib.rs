//! The JSON interface for C and for WebAssembly. `pawdoku.h` states the contract.

use std::ffi::{CStr, CString, c_char};

use pawdoku_api::processor::is_too_old;
use pawdoku_api::{Kind, too_old};

const TOO_OLD: &[u8] =
    concat!(r#"{"format":1,"error":{"kind":"internal","message":""#, too_old!(), "\"}}\0")
        .as_bytes();
/// The one reply of a processor that cannot even run the allocator. Hosts may write to a reply.
static mut REFUSAL: [u8; TOO_OLD.len()] = *TOO_OLD.first_chunk().unwrap();

/// # Safety
/// `request` is null, or a string that ends in NUL and does not change during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pawdoku_call(request: *const c_char) -> *mut c_char {
    if is_too_old() {
        return (&raw mut REFUSAL).cast();
    }
    // SAFETY: the same promise.
    unsafe { answer(request) }
}

/// Not inlined, so that none of it runs before the processor is checked.
#[inline(never)]
unsafe fn answer(request: *const c_char) -> *mut c_char {
    // SAFETY: the caller promises a whole string.
    let text = (!request.is_null()).then(|| unsafe { CStr::from_ptr(request) }.to_str());
    let reply = match text {
        Some(Ok(text)) => pawdoku_api::call(text),
        _ => pawdoku_api::reply(|| Err(Kind::Request.error("the request is null, or not UTF-8"))),
    };
    // JSON escapes every NUL.
    CString::new(reply).unwrap_or_default().into_raw()
}

/// # Safety
/// `reply` is null, or a string from this library that is unchanged in length and not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pawdoku_free(reply: *mut c_char) {
    if !reply.is_null() && !is_too_old() {
        // SAFETY: it came from `CString::into_raw`.
        drop(unsafe { CString::from_raw(reply) });
    }
}

/// A string of `length` spaces for JavaScript to write its request over, and to free afterwards.
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn pawdoku_string(length: usize) -> *mut c_char {
    CString::new(vec![b' '; length]).unwrap_or_default().into_raw()
}
