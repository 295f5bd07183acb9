//! <https://chromedevtools.github.io/devtools-protocol/tot/Target/>

use super::call::{Call, Error, Reply, done, off_thread};
use super::dialogs;
use super::page::Page;
use super::server::Server;
use super::session::{AutoAttach, Session, Target};
use serde::Deserialize;
use serde_json::{Value, json};
use std::rc::Rc;
use std::time::Duration;
use tabscope_protocol::Id;

/// How long one of several clients may keep a new page waiting, when it is not known to be that client's.
const SHARED_HOLD: Duration = Duration::from_secs(3);

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    target_id: Option<String>,
    session_id: Option<String>,
    browser_context_id: Option<String>,
    url: String,
    auto_attach: bool,
    wait_for_debugger_on_start: bool,
    discover: bool,
    dispose_on_detach: bool,
    proxy_server: Option<String>,
    filter: Vec<Value>,
}

impl Target {
    pub fn id(&self) -> String {
        match self {
            Target::Browser => "browser".into(),
            Target::Tab(page) => format!("tab-{}", page.id()),
            Target::Page(page) => page.id(),
            Target::Worker(worker) => worker.id(),
        }
    }

    fn info(&self) -> Value {
        let (kind, page) = match self {
            Target::Browser => {
                return json!({ "targetId": self.id(), "type": "browser", "title": "", "url": "", "attached": true });
            }
            Target::Tab(page) => ("tab", page),
            Target::Page(page) => ("page", page),
            Target::Worker(worker) => return worker.info(),
        };
        let main = page.main();
        let mut info = json!({
            "targetId": self.id(),
            "type": kind,
            "title": main.document.title(),
            "url": *main.url.borrow(),
            "attached": !page.sessions.borrow().is_empty(),
            "canAccessOpener": main.place.opener.is_some(),
            "browserContextId": page.context.id,
        });
        if let Some(opener) = main.place.opened_from {
            info["openerId"] = opener.0.to_string().into();
        }
        info
    }
}

fn targets_of(page: &Rc<Page>) -> [Target; 2] {
    [Target::Tab(page.clone()), Target::Page(page.clone())]
}

fn find(server: &Server, id: &str) -> Reply<Target> {
    let all = server.pages().iter().flat_map(targets_of).chain([Target::Browser]).collect::<Vec<_>>();
    all.into_iter().find(|target| target.id() == id).ok_or_else(|| Error::new("No target with given id found"))
}

pub fn attach(server: &Server, parent: &Rc<Session>, target: Target, holds_target: bool) -> Rc<Session> {
    let id = format!("session-{}", Id::next().0);
    let session = Session::new(Some(id.clone()), parent.client.clone(), Some(parent.clone()), target);
    session.holds_target.set(holds_target);
    session.page().into_iter().for_each(|page| page.sessions.borrow_mut().push(session.clone()));
    server.sessions.borrow_mut().push(session.clone());
    let event = json!({ "sessionId": id, "targetInfo": session.target.info(), "waitingForDebugger": holds_target });
    parent.emit("Target.attachedToTarget", &event);
    session
}

/// With the sessions below it.
pub fn detach(server: &Server, session: &Rc<Session>) {
    let is_child = |other: &Rc<Session>| other.parent.as_ref().is_some_and(|parent| Rc::ptr_eq(parent, session));
    server.sessions().into_iter().filter(is_child).for_each(|child| detach(server, &child));
    if server.sessions.borrow_mut().extract_if(.., |other| Rc::ptr_eq(other, session)).count() == 0 {
        return;
    }
    session.interception.take();
    if let Some(page) = session.page() {
        page.sessions.borrow_mut().retain(|other| !Rc::ptr_eq(other, session));
        page.start_documents();
        // The next client finds the page working, and without this one's scripts.
        if page.sessions.borrow().is_empty() {
            dialogs::dismiss(page);
            page.withdraw_all();
        }
    }
    if let Some(parent) = &session.parent {
        parent.emit("Target.detachedFromTarget", &json!({ "sessionId": session.id, "targetId": session.target.id() }));
    }
}

pub fn release(session: &Session) -> Reply {
    session.holds_target.set(false);
    session.page().into_iter().for_each(|page| page.start_documents());
    done()
}

fn auto_attach(server: &Server, session: &Rc<Session>, page: &Rc<Page>, is_new: bool) {
    let Some(wish) = session.auto_attach.get() else { return };
    let target = match &session.target {
        Target::Browser if wish.takes_tabs => Target::Tab(page.clone()),
        Target::Browser => Target::Page(page.clone()),
        Target::Tab(own) if Rc::ptr_eq(own, page) => Target::Page(page.clone()),
        _ => return,
    };
    // A client that has stalled must not hold up the pages of another.
    let clients: Vec<_> = server.connections().iter().map(|connection| connection.client.id).collect();
    let creator = page.creator.get().or(page.context.creator).filter(|creator| clients.contains(creator));
    let holds = is_new && wish.waits_for_debugger && creator.is_none_or(|creator| creator == session.client.id);
    let attached = attach(server, session, target, holds);
    if holds && creator.is_none() && clients.len() > 1 {
        tokio::task::spawn_local(async move {
            tokio::time::sleep(SHARED_HOLD).await;
            release(&attached).ok();
        });
    }
}

fn tell_discoverers(server: &Server, page: &Rc<Page>, method: &str, params: impl Fn(&Target) -> Value) {
    for session in server.sessions().iter().filter(|session| session.discovers.get()) {
        targets_of(page).iter().for_each(|target| session.emit(method, &params(target)));
    }
}

pub fn announce(server: &Server, page: &Rc<Page>) {
    let opener = server.pages().into_iter().find(|it| Some(it.tab.main_frame()) == page.main().place.opened_from);
    page.creator.set(opener.and_then(|opener| opener.creator.get()));
    tell_discoverers(server, page, "Target.targetCreated", |target| json!({ "targetInfo": target.info() }));
    server.sessions().iter().for_each(|session| auto_attach(server, session, page, true));
}

pub fn announce_change(server: &Server, page: &Rc<Page>) {
    tell_discoverers(server, page, "Target.targetInfoChanged", |target| json!({ "targetInfo": target.info() }));
}

/// The page has closed.
pub fn remove(server: &Server, page: &Rc<Page>) {
    server.pages.borrow_mut().remove(&(page.context.browser.id, page.tab.id));
    let sessions = page.sessions.borrow().clone();
    sessions.iter().for_each(|session| detach(server, session));
    page.frames.borrow().iter().for_each(|frame| frame.end_calls());
    tell_discoverers(server, page, "Target.targetDestroyed", |target| json!({ "targetId": target.id() }));
}

pub async fn close(page: &Page) {
    dialogs::dismiss(page);
    let (browser, tab) = (page.context.browser.clone(), page.tab.clone());
    off_thread(move || browser.close(&[tab])).await;
}

async fn create(server: &Server, session: &Session, params: Params) -> Reply {
    let browser = server.context(params.browser_context_id.as_deref())?.browser.clone();
    let url = if params.url.is_empty() { "about:blank" } else { &params.url }.parse().map_err(Error::invalid)?;
    let (target, id) = (tabscope_browser::Target::Page(tabscope_browser::Page::at(url)), browser.id);
    let tab = off_thread(move || browser.open(target, Default::default())).await?;
    let outcome = || match server.pages.borrow().get(&(id, tab.id)) {
        Some(page) => Some(Ok(page.clone())),
        None => tab.document().has_ended().then(|| Err(Error::new("Failed to open a new tab"))),
    };
    let page = server.until(outcome).await?;
    page.creator.set(Some(session.client.id));
    Ok(json!({ "targetId": page.id() }))
}

pub async fn handle(server: &Server, session: &Rc<Session>, call: &Call) -> Reply {
    let params: Params = call.params()?;
    let target = params.target_id.as_deref().map_or_else(|| Ok(session.target.clone()), |id| find(server, id));
    match &*call.method {
        "Target.getTargetInfo" => return Ok(json!({ "targetInfo": target?.info() })),
        "Target.getTargets" => {
            let infos: Vec<_> = server.pages().into_iter().map(|page| Target::Page(page).info()).collect();
            return Ok(json!({ "targetInfos": infos }));
        }
        "Target.getBrowserContexts" => {
            let default = server.default_context().id.clone();
            let ids: Vec<_> =
                server.contexts.borrow().values().map(|it| it.id.clone()).filter(|id| *id != default).collect();
            return Ok(json!({ "browserContextIds": ids, "defaultBrowserContextId": default }));
        }
        "Target.createBrowserContext" if params.proxy_server.is_some() => {
            return Err(Error::new("A proxy for one context is not supported: set HTTP_PROXY and HTTPS_PROXY"));
        }
        "Target.createBrowserContext" => {
            let context = server.create_context(Some(session.client.id), params.dispose_on_detach);
            return Ok(json!({ "browserContextId": context.id }));
        }
        "Target.createTarget" => return create(server, session, params).await,
        "Target.attachToTarget" => return Ok(json!({ "sessionId": attach(server, session, target?, false).id })),
        "Target.attachToBrowserTarget" => {
            return Ok(json!({ "sessionId": attach(server, session, Target::Browser, false).id }));
        }
        "Target.closeTarget" => {
            let (Target::Tab(page) | Target::Page(page)) = target? else { return Ok(json!({ "success": false })) };
            close(&page).await;
            return Ok(json!({ "success": true }));
        }
        // Every page is visible and has the focus.
        "Target.activateTarget" => _ = target?,
        "Target.disposeBrowserContext" => {
            let id = params.browser_context_id.ok_or_else(|| Error::invalid("browserContextId is missing"))?;
            server.dispose(&*server.context(Some(&id))?).await;
        }
        "Target.detachFromTarget" => {
            let is_meant =
                |it: &Rc<Session>| it.id.is_some() && it.id == params.session_id && it.client.id == session.client.id;
            let found = server.sessions().into_iter().find(is_meant);
            detach(server, &found.ok_or_else(|| Error::new("No session with given id"))?);
        }
        "Target.setDiscoverTargets" => {
            session.discovers.set(params.discover);
            let all = server.pages().iter().flat_map(targets_of).chain([Target::Browser]).collect::<Vec<_>>();
            for target in all.iter().filter(|_| params.discover) {
                session.emit("Target.targetCreated", &json!({ "targetInfo": target.info() }));
            }
        }
        "Target.setAutoAttach" => {
            let takes_tabs = params.filter.iter().any(|entry| entry["type"] == "page" && entry["exclude"] == true);
            let wish = AutoAttach { waits_for_debugger: params.wait_for_debugger_on_start, takes_tabs };
            if session.auto_attach.replace(params.auto_attach.then_some(wish)).is_none() {
                server.pages().iter().for_each(|page| auto_attach(server, session, page, false));
            }
        }
        _ => return call.unknown(),
    }
    done()
}
