use crate::engine::{Keyword, Natives, Text};
use crate::event_loop::microtasks;
use crate::host::host;
use crate::source::stack;
use tabscope_protocol::limits::CONSOLE_BYTES;
use tabscope_protocol::messages::Level;
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::{self, Record};

const TRACED_BYTES: usize = 64 << 10;

pub fn print(level: Level, mut text: String) {
    if text.len() > CONSOLE_BYTES {
        text = clip(&text, CONSOLE_BYTES).into_owned();
    }
    record(level, &text);
    host().show(level, text);
}

/// Puts a line of output into the trace.
pub fn record(level: Level, text: &str) {
    if trace::is_on() {
        microtasks::notice_new();
        let site = stack::current_site();
        trace::record(Record::Console {
            level,
            text: &clip(text, TRACED_BYTES),
            cause: trace::cause(),
            site: site.as_deref(),
        });
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("print", |Keyword(level), Text(text)| print(level, text));
    natives.add("printUncaught", |Text(text)| print(Level::Uncaught, text));
}
