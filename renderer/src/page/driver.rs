//! A test driver's calls, as they reach the page. `renderer/js/devtools/` carries them out.

use super::document;
use std::sync::Arc;
use tabscope_protocol::driver::{DriverCall, DriverNews, Method};
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::messages::{Answer, Question, RendererToBrowser};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{CommandId, DocumentId, Private};
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Natives, Text, glue, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::scheduler::{Lane, Wait};
use tabscope_words::say;

/// On the reader thread.
pub(super) fn receive(inbox: &Arc<Inbox>, document: DocumentId, DriverCall { id, method, action }: DriverCall) {
    let cause = action.map(|(name, site)| Arc::new(Event::new(name, Kind::Action.into(), site)));
    let plan = Plan::on_behalf_of(cause, Source::Command, Kind::Driver.about(&method.name));
    // The browser process ends the calls of a document that has left.
    let steps = move || {
        if !document::switch_to(document) {
            return Ok(());
        }
        let arguments = [to_js(id.0)?, to_js(method.name)?, to_js(method.params.0)?];
        glue::call_export("renderer/devtools/dispatch", "dispatch", &arguments).map(drop)
    };
    event_loop::send(inbox, plan, Wait::Housekeeping, Lane::Source(Source::Command), steps);
}

fn standing_calls() -> Vec<Vec<String>> {
    let Answer::Calls(calls) = browser::ask(Question::DriverSetup) else { return Vec::new() };
    calls.into_iter().map(|Method { name, params }| vec![name, params.0]).collect()
}

fn answer(id: u32, result: Result<String, String>) {
    let too_long = || say!("limit.result", megabytes = PAYLOAD_BYTES >> 20).to_string();
    let result = result.and_then(|json| if json.len() > PAYLOAD_BYTES { Err(too_long()) } else { Ok(Private(json)) });
    browser::send(RendererToBrowser::Driver(DriverNews::Result(CommandId(id), result)));
}

pub(super) fn install(natives: &Natives) {
    natives.add("isDriven", || settings().is_driven);
    natives.add("standingCalls", standing_calls);
    natives.add("answerDriver", |id: u32, Text(json)| answer(id, Ok(json)));
    natives.add("refuseDriver", |id: u32, Text(message)| answer(id, Err(message)));
    natives.add("tellDriver", |name: String, Text(params)| {
        if params.len() <= PAYLOAD_BYTES {
            browser::send(RendererToBrowser::Driver(DriverNews::Event(Method { name, params: Private(params) })));
        }
    });
}
