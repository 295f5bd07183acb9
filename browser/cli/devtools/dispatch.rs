//! Which file answers each domain.

use super::call::{Call, Reply};
use super::server::Server;
use super::session::{Session, Target};
use super::{browser, dom, emulation, input, navigation, network, runtime, targets};
use serde_json::value::{RawValue, to_raw_value};
use std::rc::Rc;

pub async fn dispatch(server: &Rc<Server>, session: &Rc<Session>, call: &Call) -> Reply<Box<RawValue>> {
    if call.method.ends_with(".setUserAgentOverride") {
        network::conditions::override_user_agent(session, call)?;
    }
    let result = match (call.domain(), &session.target) {
        (domain, Target::Worker(worker)) if domain != "Target" => {
            return super::workers::handle(server, worker, session, call).await;
        }
        _ if call.method == "Runtime.runIfWaitingForDebugger" => targets::release(session),
        ("Target", _) => targets::handle(server, session, call).await,
        ("Browser", _) => browser::handle(server, session, call).await,
        // A page's values pass through as text, however deep or large they are.
        ("Runtime" | "Log" | "HeapProfiler", Target::Page(page)) => return runtime::handle(page, session, call).await,
        ("Page", Target::Page(page)) => navigation::handle(server, page, session, call).await,
        ("DOM", Target::Page(page)) => dom::handle(page, call).await,
        ("Input", Target::Page(page)) => input::handle(page, call).await,
        ("Emulation", Target::Page(page)) => emulation::handle(page, call).await,
        ("Network" | "Security", _) => network::handle(server, session, call).await,
        ("Fetch", Target::Page(_)) => super::fetch::handle(session, call),
        ("Storage", _) => super::storage::handle(server, session, call),
        // Clients enable these for every page. A crash is always reported, and the others have no event to send.
        ("Inspector" | "Audits" | "Performance", _) if call.method.ends_with(".enable") => super::call::done(),
        _ => call.unknown(),
    };
    Ok(to_raw_value(&result?).expect("its keys are strings"))
}
