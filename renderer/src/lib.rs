//! A renderer: a sandboxed process with five threads, and the documents of one site.
//!
//! `js` runs the event loop and owns the DOM. It lends the DOM to `gui` and waits, so the two never
//! work on it at once. `timer` and `http` wait for deadlines and responses, and `event-trigger`
//! puts what is ready into the task queues. The process's first thread reads from the browser.

mod bindings;
mod canvas;
pub mod compiler;
mod dom;
pub mod os;
mod page;
mod rendering;
mod threads;
pub mod zygote;

use std::convert::Infallible;
use std::io;
use tabscope_protocol::messages::{RendererToBrowser, Sandbox};
use tabscope_runtime::browser::{self, Inheritance};
use tabscope_runtime::{host, memory};
use threads::js;

pub fn main(inheritance: Inheritance) -> io::Result<Infallible> {
    tabscope_runtime::os::close_inherited_descriptors(&[&inheritance.socket, &inheritance.ring]);
    let inbox = js::inbox();
    start(inheritance, inbox.clone(), || js::prepare(inbox))
}

/// Connects, enters the sandbox and starts the threads. `prepare` gives `js` its agent.
fn start(
    inheritance: Inheritance,
    inbox: std::sync::Arc<tabscope_runtime::event_loop::Inbox>,
    prepare: impl FnOnce() + Send + 'static,
) -> io::Result<Infallible> {
    let receiver = browser::connect(inheritance)?;
    memory::set_limit(browser::settings().memory_limit_mb);
    host::cores();
    let sandbox = if browser::settings().sandbox { os::enter_sandbox() } else { Sandbox::default() };
    browser::send(RendererToBrowser::Sandboxed(sandbox));
    threads::start(prepare)?;
    browser::read(receiver, |document, message| page::receive(&inbox, document, message))
}
