//! `--explain`. The narrator runs where the records are made, so that its lines keep their place among the script's own.

use crate::agent::{Scope, try_agent};
use crate::browser::settings;
use crate::host::host;
use crate::source::maps;
use std::cell::RefCell;
use std::sync::LazyLock;
use tabscope_protocol::messages::Level;
use tabscope_protocol::trace::Record;
use tabscope_trace::explain::{Narrator, Planned};

static PLANNED: LazyLock<Planned> = LazyLock::new(Planned::default);

thread_local! {
    static NARRATOR: RefCell<Narrator> = RefCell::new(Narrator::new(
        std::thread::current().name().unwrap_or_default(),
        try_agent().is_some_and(|agent| agent.scope == Scope::Node),
    ));
}

/// The turn of Node's loop that begins, or None when the loop ends. It is told only if something happens in it.
pub fn note_turn(turn: Option<u64>) {
    NARRATOR.with_borrow_mut(|narrator| narrator.untold_turn = turn);
}

pub(crate) fn narrate(record: &Record) {
    // Showing a line makes records too, so the narrator is released first.
    for mut line in NARRATOR.with_borrow_mut(|narrator| narrator.tell(record, &PLANNED)) {
        maps::when_loaded(move || {
            line.site = line.site.map(maps::settled);
            host().show(None, Level::Explain, line.text(settings().language));
        });
    }
}
