//! A failed system call, as `SystemFailure` in `native.d.ts` has it.

use nix::errno::Errno;
use std::io;
use tabscope_runtime::engine::{Js, Value, to_js};
use tabscope_runtime::object;

/// libuv's number for a name that does not resolve.
const EAI_NONAME: i32 = 3008;

pub fn name_not_found() -> io::Error {
    io::Error::from_raw_os_error(EAI_NONAME)
}

pub fn describe(error: &io::Error) -> Js<Value> {
    let number = error.raw_os_error().unwrap_or(libc::EINVAL);
    let (code, description) = match Errno::from_raw(number) {
        _ if number == EAI_NONAME => ("ENOTFOUND".into(), "unknown node or service"),
        errno => (format!("{errno:?}"), errno.desc()),
    };
    object! { "failed": true, "code": code, "errno": -number, "description": description }
}

/// The value, or the failure in its place.
pub fn or_failure(result: io::Result<impl rquickjs::IntoJs<'static>>) -> Js<Value> {
    result.map_or_else(|error| describe(&error), to_js)
}
