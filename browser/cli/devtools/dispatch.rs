//! Which file answers each domain.

use super::call::{Call, Reply};
use super::server::Server;
use super::session::{Session, Target};
use super::{browser, dom, emulation, input, navigation, network, runtime, targets};
use super::{capture, permissions, screencast};
use serde_json::value::{RawValue, to_raw_value};
use std::rc::Rc;

/// The methods of Page and Browser that have files of their own.
async fn by_method(server: &Server, session: &Rc<Session>, call: &Call) -> Option<Reply> {
    Some(match (&*call.method, &session.target) {
        ("Browser.getWindowForTarget" | "Browser.getWindowBounds" | "Browser.setWindowBounds", _) => {
            emulation::handle_window(server, session, call).await
        }
        ("Browser.grantPermissions" | "Browser.resetPermissions", _) => permissions::handle(server, call).await,
        ("Page.setFontFamilies", Target::Page(page)) => emulation::handle(page, call).await,
        ("Page.captureScreenshot", Target::Page(page)) => capture::screenshot(page, call).await,
        ("Page.getLayoutMetrics", Target::Page(page)) => capture::layout_metrics(page).await,
        ("Page.startScreencast" | "Page.stopScreencast" | "Page.screencastFrameAck", Target::Page(page)) => {
            screencast::handle(page, session, call)
        }
        _ => return None,
    })
}

pub async fn dispatch(server: &Rc<Server>, session: &Rc<Session>, call: &Call) -> Reply<Box<RawValue>> {
    if call.method.ends_with(".setUserAgentOverride") {
        network::conditions::override_user_agent(session, call)?;
    }
    if let Some(result) = by_method(server, session, call).await {
        return Ok(to_raw_value(&result?).expect("its keys are strings"));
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
        ("Accessibility", Target::Page(page)) => page.forward(call).await,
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
