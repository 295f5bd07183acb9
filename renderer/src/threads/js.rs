//! The `js` thread runs the event loop of all the renderer's documents.

use super::watchdog;
use crate::bindings::wrappers::Wrappers;
use crate::page;
use std::sync::Arc;
use tabscope_protocol::schedule::Name;
use tabscope_runtime::agent::{self, Scope, agent};
use tabscope_runtime::engine::must;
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

pub fn inbox() -> Arc<Inbox> {
    Inbox::new("js", Name::default())
}

pub fn run() {
    event_loop::run(&PageLoop);
}

/// Makes the agent, and a realm that waits for the first document.
pub fn prepare(inbox: Arc<Inbox>) {
    must(agent::start(Scope::Window, inbox));
    agent().embedder.set(Wrappers::default());
    must(page::create_realm());
}
