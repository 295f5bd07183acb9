//! The `js` thread runs the page's event loop.

use super::watchdog;
use crate::{bindings, page};
use std::sync::Arc;
use tabscope_runtime::agent::{self, Scope};
use tabscope_runtime::engine::{Js, Natives, glue, must};
use tabscope_runtime::event_loop::{self, Inbox, Surroundings};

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

pub fn run(inbox: Arc<Inbox>) {
    must(prepare(inbox));
    event_loop::run(&PageLoop);
}

/// All that does not depend on the document, so that a spare renderer has it done.
fn prepare(inbox: Arc<Inbox>) -> Js<()> {
    agent::start(Scope::Window, inbox)?;
    tabscope_worker::install()?;
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("renderer/native")?;
    bindings::install(&natives)?;
    page::install(&natives);
    glue::require("renderer/main").map(drop)
}
