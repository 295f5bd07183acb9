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

use tabscope_protocol::messages::{RendererToBrowser, Sandbox};
use tabscope_runtime::browser::{self, Birth};
use tabscope_runtime::{host, memory};

pub fn main(birth: Birth) -> std::io::Result<std::convert::Infallible> {
    os::close_inherited_descriptors(&birth.ring);
    let receiver = browser::connect(birth)?;
    let settings = browser::settings();
    memory::set_limit(settings.memory_limit_mb);
    host::cores();
    let sandbox = if settings.sandbox { os::enter_sandbox() } else { Sandbox::default() };
    browser::send(RendererToBrowser::Sandboxed(sandbox));
    let page = threads::start()?;
    browser::read(&receiver, |message| page::receive(&page, message))
}
