//! A renderer that stops before it has a browser link or a document, and forks on request. What it
//! has done by then, its forks need not do again, and they share the memory that it took.

use crate::threads::{gui, js};
use crate::{os, rendering};
use std::convert::Infallible;
use std::io;
use std::os::fd::AsFd;
use tabscope_protocol::settings::Settings;
use tabscope_protocol::zygote::Line;
use tabscope_runtime::browser::{self, Inheritance};
use tabscope_runtime::engine::{glue, must};
use tabscope_runtime::{agent, host};

/// Requests come on standard input.
pub fn main(parent: i32) -> io::Result<Infallible> {
    tabscope_runtime::os::die_with(parent)?;
    tabscope_runtime::os::close_inherited_descriptors(&[]);
    let line = Line(io::stdin().as_fd().try_clone_to_owned()?.into());
    nix::unistd::dup2_stdin(io::stdout())?;
    let settings: Settings = line.receive()?.0;
    host::cores();
    if settings.sandbox {
        // A fork must know of no font that it cannot open.
        os::hide_files();
    }
    browser::adopt(settings);

    let fonts = std::thread::Builder::new().stack_size(gui::STACK_BYTES).spawn(rendering::warm_up)?;
    let inbox = js::inbox();
    js::prepare(inbox.clone());
    must(glue::require("renderer/preload"));
    let prepared = agent::detach();
    fonts.join().map_err(|_| io::ErrorKind::Other)?;

    crate::start(fork_on_request(line, parent)?, inbox, || prepared.attach())
}

/// Returns only in a fork.
fn fork_on_request(line: Line, parent: i32) -> io::Result<Inheritance> {
    loop {
        let (id, files) = line.receive()?;
        let [socket, ring] = files.try_into().map_err(|_| io::ErrorKind::InvalidInput)?;
        // SAFETY: the only other thread has ended.
        match unsafe { os::fork_sibling() }? {
            Some(pid) => line.send(&pid, &[])?,
            None => return Ok(Inheritance { parent, id, socket, ring }),
        }
    }
}
