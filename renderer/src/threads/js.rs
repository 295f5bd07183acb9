//! The `js` thread runs the page's event loop.

use super::watchdog;
use crate::{bindings, page};
use std::sync::Arc;
use tabscope_protocol::schedule::Name;
use tabscope_runtime::agent::{self, Scope};
use tabscope_runtime::engine::{self, Js, Natives, glue, must};
use tabscope_runtime::event_loop::{self, Inbox, Surroundings};
use tabscope_runtime::seam;

struct PageLoop;

impl Surroundings for PageLoop {
    fn before_task(&self) {
        watchdog::busy();
    }

    fn after_task(&self) {
        page::after_task();
        watchdog::idle();
    }
}

pub fn thread() -> std::thread::Builder {
    std::thread::Builder::new().name("js".into()).stack_size(agent::STACK_BYTES)
}

pub fn inbox() -> Arc<Inbox> {
    Inbox::new("js", Name::default())
}

pub fn run() -> ! {
    event_loop::run(&PageLoop);
    unreachable!("a page's inbox is never closed")
}

/// All that does not depend on the document, so that a spare renderer has it done.
pub fn prepare(inbox: Arc<Inbox>) {
    must(start_agent(inbox));
    // For the zygote of an exploration. A replay does the same, or it would collect garbage at other moments.
    if seam::is_steered() {
        must(glue::require("renderer/preload"));
        engine::put_off_collection();
    }
}

fn start_agent(inbox: Arc<Inbox>) -> Js<()> {
    agent::start(Scope::Window, inbox)?;
    tabscope_worker::install()?;
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("renderer/native")?;
    bindings::install(&natives)?;
    page::install(&natives);
    glue::require("renderer/main").map(drop)
}
