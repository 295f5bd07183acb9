//! One tab: a sandboxed process with five threads and one document for life.
//!
//! `js` runs the event loop and owns the DOM. It lends the DOM to `gui` and waits, so the two never
//! work on it at once. `timer` and `http` wait for deadlines and responses, and `event-trigger`
//! puts what is ready into the task queues. The process's first thread reads from the browser.

mod bindings;
mod dom;
pub mod os;
mod page;
mod rendering;
mod threads;
pub mod zygote;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use tabscope_protocol::link::Receiver;
use tabscope_protocol::messages::{BrowserToRenderer, RendererToBrowser, Sandbox};
use tabscope_runtime::browser::{self, Birth};
use tabscope_runtime::event_loop::Inbox;
use tabscope_runtime::{host, memory};
use threads::js;

pub fn main(birth: Birth) -> io::Result<Infallible> {
    let (receiver, page) = (connect(birth)?, js::inbox());
    let inbox = page.clone();
    js::thread().spawn(move || {
        js::prepare(inbox);
        js::run()
    })?;
    threads::start_helpers()?;
    read(&receiver, &page)
}

/// Calls the browser process, and enters the sandbox.
fn connect(birth: Birth) -> io::Result<Receiver<BrowserToRenderer>> {
    os::close_inherited_descriptors(Some(&birth.ring));
    let receiver = browser::connect(birth)?;
    let settings = browser::settings();
    memory::set_limit(settings.memory_limit_mb);
    host::cores();
    let sandbox = if settings.sandbox { os::enter_sandbox() } else { Sandbox::default() };
    browser::send(RendererToBrowser::Sandboxed(sandbox));
    Ok(receiver)
}

fn read(receiver: &Receiver<BrowserToRenderer>, page: &Arc<Inbox>) -> ! {
    browser::read(receiver, |message| page::receive(page, message))
}
