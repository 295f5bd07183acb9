//! What a search left out, in words.

use std::collections::BTreeSet;
use tabscope_protocol::left_out::{Effect, LeftOut, LeftOutKind};
use tabscope_words::{Language, Phrase, say};

/// The first few of a kind say enough.
const OF_EACH_KIND: usize = 10;

pub fn worth_telling(all: BTreeSet<LeftOut>, ignored: &[LeftOutKind]) -> Vec<LeftOut> {
    let all: Vec<LeftOut> = all.into_iter().filter(|what| !ignored.contains(&what.kind())).collect();
    all.chunk_by(|a, b| a.kind() == b.kind()).flat_map(|kind| kind.iter().take(OF_EACH_KIND).cloned()).collect()
}

pub fn words(what: &LeftOut) -> Phrase {
    match what {
        LeftOut::Effect(Effect::Send(address)) => say!("left-out.send", address),
        LeftOut::Effect(Effect::Signal(pid)) => say!("left-out.signal", pid),
        LeftOut::Effect(Effect::Run(command)) => say!("left-out.run", command),
        LeftOut::Effect(Effect::UseDevice(path)) => say!("left-out.device", path),
        LeftOut::Effect(Effect::ChangeLargeFile(path)) => say!("left-out.large-file", path),
        LeftOut::AbsentApi(api) => say!("left-out.absent", api),
        LeftOut::Frame(source) => say!("left-out.frame", source),
        LeftOut::NotHtml(file) => say!("left-out.not-html", file),
        LeftOut::Socket(address) => say!("left-out.socket", address),
        LeftOut::Chunks(file) => say!("left-out.chunks", file),
        LeftOut::Clock => say!("left-out.clock"),
        LeftOut::Navigation(file) => say!("left-out.navigation", file),
        LeftOut::OverlappingWrites([first, second]) => say!("left-out.overlapping", first, second),
        LeftOut::SharedMemory => say!("left-out.shared-memory"),
        LeftOut::Slow(Some(event)) => say!("left-out.slow-event", event),
        LeftOut::Slow(None) => say!("left-out.slow-task"),
        LeftOut::TooManyEvents => say!("left-out.too-many-events"),
        LeftOut::Hang => say!("left-out.hang"),
        LeftOut::Unexplored(request) => say!("left-out.unexplored", request),
        LeftOut::Unsteady => say!("left-out.unsteady"),
        LeftOut::Unrepeatable => say!("left-out.unrepeatable"),
    }
}

/// The same, and the option that gets past it.
pub fn words_for_terminal(what: &LeftOut) -> Phrase {
    let advice = match what {
        LeftOut::Effect(Effect::ChangeLargeFile(_)) => return words(what),
        LeftOut::Effect(_) => say!("left-out.live-effect"),
        LeftOut::Unexplored(_) => say!("left-out.live-requests"),
        LeftOut::OverlappingWrites(_) => say!("left-out.live-order"),
        LeftOut::Unsteady => say!("left-out.check"),
        LeftOut::Hang => say!("left-out.hang-timeout"),
        _ => return words(what),
    };
    say!("common.sentences", first = words(what), second = advice)
}

pub fn to_json(what: &LeftOut, language: Language) -> serde_json::Value {
    let (kind, text): (&str, _) = (what.kind().into(), words_for_terminal(what).text(language));
    serde_json::json!({ "kind": kind, "text": text, "words": words(what).both() })
}
