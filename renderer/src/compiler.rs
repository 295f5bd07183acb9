//! A process that compiles one script for renderers, runs none of it, and ends.

use std::convert::Infallible;
use std::io::{self, Read, Write};
use tabscope_protocol::codec;
use tabscope_runtime::os;
use tabscope_runtime::source::compiled;
use tabscope_sandbox::{Reach, restrict_calls, restrict_files};

/// The script comes on standard input, and its bytecode leaves on standard output.
pub fn main(parent: i32) -> io::Result<Infallible> {
    os::die_with(parent)?;
    os::close_inherited_descriptors(&[]);
    restrict_files(Vec::new());
    restrict_calls(Reach::Nothing);
    let mut script = Vec::new();
    io::stdin().read_to_end(&mut script)?;
    io::stdout().write_all(&codec::encode(&compiled::compile(&script)))?;
    io::stdout().flush()?;
    os::exit(0)
}
