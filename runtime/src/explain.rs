//! `--explain`. The narrator runs where the records are made, so that its lines keep their place among the script's own.

use crate::agent::{Scope, try_agent};
use crate::browser::settings;
use crate::engine::{Natives, Text};
use crate::host::host;
use crate::source::{maps, stack};
use parking_lot::Mutex;
use std::cell::RefCell;
use std::sync::{Arc, LazyLock};
use tabscope_protocol::messages::Level;
use tabscope_protocol::trace::Record;
use tabscope_trace::explain::{Line, Narrator, Planned};
use tabscope_trace::folding::Folder;
use tabscope_words::Phrase;

static PLANNED: LazyLock<Planned> = LazyLock::new(Planned::default);

thread_local! {
    static NARRATOR: RefCell<Narrator> = RefCell::new(Narrator::new(
        std::thread::current().name().unwrap_or_default(),
        try_agent().is_some_and(|agent| agent.scope == Scope::Node),
    ));
    /// Lines may wait for a source map, and are then shown by another thread.
    static FOLDER: Arc<Mutex<Folder>> = Arc::default();
}

/// The turn of Node's loop that begins, or None when the loop ends. It is told only if something happens in it.
pub fn note_turn(turn: Option<u64>) {
    NARRATOR.with_borrow_mut(|narrator| narrator.untold_turn = turn);
}

pub(crate) fn narrate(record: &Record) {
    // Showing a line makes records too, so the narrator is released first.
    show(NARRATOR.with_borrow_mut(|narrator| narrator.tell(record, &PLANNED)));
}

/// Tells of something that only glue can see. `values` are names and texts in turn.
fn remark(Text(key): Text, values: Vec<Text>) {
    let sentence = values.chunks(2).fold(Phrase::new(key), |sentence, pair| match pair {
        [Text(name), Text(text)] => sentence.with(name.clone(), text),
        _ => sentence,
    });
    let site = stack::current_site();
    show(NARRATOR.with_borrow_mut(|narrator| narrator.remark(sentence, site)));
}

pub(crate) fn install(natives: &Natives) {
    natives.add("isExplaining", || settings().explain);
    natives.add("explain", remark);
}

fn show(lines: Vec<Line>) {
    for mut line in lines {
        let folder = FOLDER.with(Arc::clone);
        maps::when_loaded(move || {
            (line.site, line.owner) = (line.site.map(maps::settled), line.owner.map(maps::settled));
            let lines = folder.lock().pass(line);
            lines.iter().for_each(|line| host().show(None, Level::Explain, line.text(settings().language)));
        });
    }
}
