//! A renderer that stops before it has a browser link or a document, and forks on order. What it
//! has done by then, its forks need not do again, and they share the memory that it took.

use crate::threads::{self, js};
use crate::{os, rendering};
use std::convert::Infallible;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use tabscope_protocol::messages::Settings;
use tabscope_protocol::zygote::{Line, Order};
use tabscope_runtime::browser::{self, Birth};
use tabscope_runtime::{host, seam};

/// From then on it takes no lock, which a channel could not promise.
static FIRST_THREAD_IS_DONE: AtomicBool = AtomicBool::new(false);

/// Orders come on standard input.
pub fn main(parent: i32) -> io::Result<Infallible> {
    tabscope_runtime::os::die_with(parent)?;
    os::close_inherited_descriptors(None);
    let line = Line(io::stdin().as_fd().try_clone_to_owned()?.into());
    nix::unistd::dup2_stdin(io::stdout())?;
    let settings: Settings = line.receive()?.0;
    host::cores();
    if settings.sandbox {
        // A fork must know of no font that it cannot open.
        os::hide_files();
    }
    browser::adopt(settings);
    if !seam::is_exploring() {
        rendering::warm_up();
        return crate::main(fork_on_order(line, parent)?);
    }
    // An engine stays with its thread, and the thread that forks gives its name to the new process.
    // A tab should not be called "js", but no one sees an explored run.
    let js = js::thread().spawn(move || {
        let Err(error) = fork_with_an_engine(line, parent);
        browser::give_up(&error)
    })?;
    rendering::warm_up();
    FIRST_THREAD_IS_DONE.store(true, Release);
    js.thread().unpark();
    loop {
        nix::unistd::pause();
    }
}

fn fork_with_an_engine(line: Line, parent: i32) -> io::Result<Infallible> {
    let page = js::inbox();
    js::prepare(page.clone());
    // The first thread is usually still looking for fonts.
    rendering::own_sheets();
    while !FIRST_THREAD_IS_DONE.load(Acquire) {
        std::thread::park();
    }
    let receiver = crate::connect(fork_on_order(line, parent)?)?;
    threads::start_helpers()?;
    std::thread::Builder::new().name("ipc".into()).spawn(move || crate::read(&receiver, &page))?;
    js::run()
}

/// Returns only in a fork.
fn fork_on_order(line: Line, parent: i32) -> io::Result<Birth> {
    loop {
        let (Order { address, serial }, ring) = line.receive()?;
        let ring = ring.ok_or(io::ErrorKind::InvalidInput)?;
        // SAFETY: the one other thread that there may be is done, and holds no lock.
        match unsafe { os::fork_sibling() }? {
            Some(pid) => line.send(&pid, None)?,
            None => return Ok(Birth { address, parent, serial, ring }),
        }
    }
}
