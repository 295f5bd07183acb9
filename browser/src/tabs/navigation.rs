//! Giving a tab a document. Each document gets a fresh process, so a process has one origin for life.

use super::child::{Assignment, Child, GRACE, Kind};
use super::{Browser, Event, Tab, TabState};
use crate::net::{self, Client};
use crate::target::{Page, Target};
use crate::{output, trace};
use anyhow::{Result, anyhow, bail};
use parking_lot::{Condvar, Mutex};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::Instant;
use tabscope_protocol::Bytes;
use tabscope_protocol::messages::{BrowserToRenderer, Document, Navigation, RunPlan};
use tabscope_protocol::text::{clip, file_name};
use url::Url;

/// As in Chromium.
const HISTORY_ENTRIES: usize = 50;

pub enum Move {
    /// Where the user wants to go.
    Go(Target),
    /// Where the page wants to go.
    Follow(Navigation),
    Traverse(i32),
}

/// A process, and what it is about to be told to run.
struct Prepared {
    child: Arc<Child>,
    target: Target,
    start: BrowserToRenderer,
    warning: Option<String>,
}

/// Without fonts, text has no size, which a page can measure.
pub fn warn_if_fontless() {
    static CHECKED: Once = Once::new();
    CHECKED.call_once(|| {
        if !crate::os::has_fonts() {
            output::complain("no fonts were found, so pages show no text. On Debian or Ubuntu: apt install fontconfig fonts-liberation fonts-noto-cjk");
        }
    });
}

impl Browser {
    fn prepare(
        self: &Arc<Self>,
        target: Target,
        post: Option<(String, Bytes)>,
        from: Option<&Client>,
    ) -> Result<Prepared> {
        let page = match target {
            Target::Page(page) => page,
            Target::Node(ref script) => {
                let child = self.spawn(if script.foreground { Kind::ForegroundNode } else { Kind::Node }).wait()?;
                return Ok(Prepared {
                    child,
                    start: BrowserToRenderer::RunScript(Box::new(script.clone())),
                    target,
                    warning: None,
                });
            }
        };
        let (child, loaded) = self.take_renderer_during(|| net::load_document(self, &page, post, from))?;
        let (head, body) = loaded.map_err(|why| {
            child.dismiss();
            anyhow!("cannot open {}: {why}", clip(&net::display(&page.url), 200))
        })?;
        warn_if_fontless();
        let mut url = head.url.clone();
        url.set_fragment(head.url.fragment().or(page.url.fragment()));
        let document = Document {
            url: url.clone(),
            content_type: head.header("content-type").unwrap_or("text/html").into(),
            body: Bytes(body),
            referrer: from.and_then(|from| from.referrer_for(&url)).unwrap_or_default(),
            history: (0, 0),
            run_script: page.script,
            plan: RunPlan::default(),
        };
        let is_inert = url.scheme() == "file"
            && page.script.is_none()
            && !["html", "image/"].iter().any(|kind| document.content_type.contains(kind));
        let warning = match head.status {
            400.. => Some(format!("got {} {} from {url}", head.status, head.status_text)),
            _ => is_inert
                .then(|| format!("shows {} as text: only .html, .js and .mjs files run", file_name(url.as_str()))),
        };
        Ok(Prepared {
            child,
            target: Target::Page(Page { url, ..page }),
            start: BrowserToRenderer::LoadDocument(Box::new(document)),
            warning,
        })
    }

    fn commit(
        self: &Arc<Self>,
        tab: &Arc<Tab>,
        state: &mut TabState,
        Prepared { child, target, mut start, warning }: Prepared,
    ) {
        // Commands and a schedule belong to the first document; the end of the run holds for all.
        let later = RunPlan { until: state.plan.until.clone(), duration: state.plan.duration, ..RunPlan::default() };
        let plan = std::mem::replace(&mut state.plan, later);
        child.update(|state| state.replies.extend(plan.commands.iter().map(|(id, _)| (*id, None))));
        match &mut start {
            BrowserToRenderer::LoadDocument(document) => {
                document.history = (state.position as u32, (state.history.len() - state.position - 1) as u32);
                document.plan = plan;
            }
            BrowserToRenderer::RunScript(script) => script.plan = plan,
            _ => {}
        }
        trace::label(child.pid, tab.id, &target.address());
        let (browser, client) = (Arc::downgrade(self), Client::of(&target));
        child.assignment.get_or_init(|| Assignment { browser, tab: Arc::downgrade(tab), tab_id: tab.id, client });
        warning.into_iter().for_each(|warning| child.tell(Event::Notice(warning)));
        child.send(start);
        // It may have died as a spare, when there was no tab to report it for.
        child.report_crash();
        (state.history[state.position], state.child) = (target, child);
        self.activity.fetch_add(1, Relaxed);
    }

    /// Returns once the document is on its way to its process.
    pub fn open(self: &Arc<Self>, target: Target, plan: RunPlan) -> Result<Arc<Tab>> {
        let prepared = self.prepare(target, None, None)?;
        let (child, history) = (prepared.child.clone(), vec![prepared.target.clone()]);
        let tab = Arc::new(Tab {
            id: self.last_tab.fetch_add(1, Relaxed) + 1,
            state: Mutex::new(TabState {
                child,
                history,
                position: 0,
                plan,
                navigating: false,
                queued: None,
                closed: false,
            }),
            navigation_ended: Condvar::new(),
            session_storage: Default::default(),
        });
        self.tabs.lock().insert(tab.id, tab.clone());
        self.commit(&tab, &mut tab.state.lock(), prepared);
        Ok(tab)
    }

    /// For the user, who goes before whatever the page has asked for.
    pub fn navigate(self: &Arc<Self>, tab: &Arc<Tab>, to: Move) -> Result<()> {
        tab.state.lock().queued = None;
        self.perform(tab, to, None)
    }

    /// For the page, whose reader thread must not wait.
    pub(super) fn navigate_soon(self: &Arc<Self>, tab: &Arc<Tab>, from: &Arc<Child>, to: Move) {
        let mut state = tab.state.lock();
        if !Arc::ptr_eq(&state.child, from) || from.state().dismissed {
            return;
        }
        state.queued = Some(to);
        if state.navigating {
            return;
        }
        let (browser, own_tab, cause) = (self.clone(), tab.clone(), tabscope_protocol::trace::cause());
        let started = std::thread::Builder::new().name("navigation".into()).spawn(move || {
            tabscope_protocol::trace::set_cause(cause);
            browser.follow_the_page(&own_tab);
        });
        state.navigating = started.is_ok();
        if let Err(error) = started {
            from.tell(Event::Notice(format!("cannot navigate: {error}")));
            from.send(BrowserToRenderer::NavigationFailed);
        }
    }

    fn follow_the_page(self: &Arc<Self>, tab: &Arc<Tab>) {
        loop {
            let mut state = tab.state.lock();
            let (Some(to), from) = (state.queued.take(), state.child.clone()) else {
                state.navigating = false;
                tab.navigation_ended.notify_all();
                return;
            };
            drop(state);
            if let Err(error) = self.perform(tab, to, Some(&from)) {
                from.tell(Event::Notice(format!("{error:#}")));
                from.send(BrowserToRenderer::NavigationFailed);
            }
        }
    }

    fn perform(self: &Arc<Self>, tab: &Arc<Tab>, to: Move, asker: Option<&Arc<Child>>) -> Result<()> {
        let state = tab.state.lock();
        let (old, here) = (state.child.clone(), state.position);
        let from = asker.and_then(|asker| asker.assignment.get()).map(|assignment| &assignment.client);
        let (target, post, from, position, is_new) = match to {
            Move::Go(target) => (target, None, None, here + 1, true),
            Move::Follow(Navigation { url, replace, post }) => {
                (Target::Page(Page::at(url)), post, from, here + usize::from(!replace), !replace)
            }
            Move::Traverse(delta) => {
                match here.checked_add_signed(delta as isize).filter(|position| *position < state.history.len()) {
                    Some(position) => (state.history[position].clone(), None, None, position, false),
                    None => bail!("there is no such entry in the tab's history"),
                }
            }
        };
        drop(state);
        let prepared = self.prepare(target, post, from)?;
        let state = tab.state.lock();
        if asker.is_some() && (state.queued.is_some() || !Arc::ptr_eq(&state.child, &old)) {
            // Another navigation has overtaken this one.
            prepared.child.dismiss();
            return Ok(());
        }
        drop(state);
        unload(&old);
        let mut state = tab.state.lock();
        if state.closed {
            prepared.child.dismiss();
            return Ok(());
        }
        // The page may have got itself a new document meanwhile.
        state.child.dismiss();
        state.queued = None;
        state.position = position.min(state.history.len() - usize::from(!is_new));
        if is_new {
            let position = state.position;
            state.history.truncate(position);
            state.history.push(prepared.target.clone());
            if state.history.len() > HISTORY_ENTRIES {
                state.history.remove(0);
                state.position -= 1;
            }
        }
        self.commit(tab, &mut state, prepared);
        Ok(())
    }

    pub fn close(&self, tabs: &[Arc<Tab>]) {
        let children: Vec<Arc<Child>> = tabs.iter().map(|tab| tab.mark_closed()).collect();
        let deadline = Instant::now() + GRACE;
        children.iter().for_each(|child| ask_to_unload(child));
        children.iter().for_each(|child| see_off(child, deadline));
        self.tabs.lock().retain(|_, open| !tabs.iter().any(|tab| tab.id == open.id));
    }
}

fn unload(child: &Child) {
    ask_to_unload(child);
    see_off(child, Instant::now() + GRACE);
}

fn ask_to_unload(child: &Child) {
    let can_comply = child.update(|state| {
        state.dismissed |= state.exit.is_none();
        !state.is_unresponsive() && state.dialog.is_none()
    });
    if can_comply && child.kind == Kind::Renderer { child.send(BrowserToRenderer::Unload) } else { child.dismiss() }
}

fn see_off(child: &Child, deadline: Instant) {
    if child.wait(Some(deadline), |state| state.exit).is_none() {
        child.dismiss();
    }
    child.wait_until_gone();
}

impl Tab {
    pub(super) fn mark_closed(&self) -> Arc<Child> {
        let mut state = self.state.lock();
        state.closed = true;
        state.child.clone()
    }

    pub(super) fn rewrite_url(&self, child: &Arc<Child>, url: Url, pushed: bool) {
        let state = &mut *self.state.lock();
        if let (Target::Page(page), true) = (&mut state.history[state.position], Arc::ptr_eq(&state.child, child)) {
            page.url = url;
            if pushed {
                state.history.truncate(state.position + 1);
            }
        }
    }
}
