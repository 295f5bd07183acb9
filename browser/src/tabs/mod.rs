//! The browser: its tabs, and the child process behind each.
//!
//! A child has a reader thread and a writer thread, which serve no one else, so only they ever
//! block on it. A front end that wants something of a child waits on that child's state, with a
//! deadline. The `supervisor` starts and reaps children; `inbound` checks all that they say.

mod child;
mod commands;
mod inbound;
mod navigation;
mod relay;
mod renderers;
mod storage;
pub mod supervisor;
mod zygote;

pub use child::{Child, Exit};
pub use commands::{Listing, PATIENCE};
pub use navigation::{Move, warn_if_fontless};
pub use renderers::{SharedSpare, Supply};
pub use zygote::Zygote;

use crate::net::{CookieJar, Replayer};
use crate::target::Target;
use anyhow::{Result, anyhow};
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use tabscope_protocol::messages::{DialogKind, Level, RunPlan, Settings};
use tabscope_protocol::schedule::Step;

/// What a tab tells the front end, on that tab's reader thread.
pub enum Event {
    Console(Level, String),
    Dialog(DialogKind, String),
    Unresponsive,
    Responsive,
    Crashed(String),
    /// A Node script has ended by itself.
    Exited(i32),
    /// From the browser process, about this tab.
    Notice(String),
    Step(Step),
    StepWasQuiet,
    QuietStepsMatter,
    SideEffect,
    Stuck,
    ScheduleMisfit(String),
}

pub struct Options {
    pub settings: Settings,
    /// Whether someone is there to answer dialogs.
    pub attended: bool,
    pub supply: Supply,
    /// Answers requests in place of the network.
    pub replayer: Option<Replayer>,
}

impl Options {
    pub fn new(settings: Settings) -> Options {
        Options { settings, attended: false, supply: Supply::Fresh, replayer: None }
    }
}

/// A set of tabs that share cookies and storage. Exploration makes one for each run.
pub struct Browser {
    /// Tells its children's records from those of other browsers in this process.
    pub number: u32,
    pub options: Options,
    pub cookies: CookieJar,
    listener: Box<dyn Fn(u32, Event) + Send + Sync>,
    tabs: Mutex<BTreeMap<u32, Arc<Tab>>>,
    last_tab: AtomicU32,
    spare: Mutex<Option<supervisor::Expected>>,
    local_storage: storage::Storage,
    /// Grows whenever one tab gives another work, or a tab gets a new document.
    activity: AtomicU64,
    interrupted: AtomicBool,
}

pub struct Tab {
    pub id: u32,
    state: Mutex<TabState>,
    navigation_ended: Condvar,
    session_storage: storage::Storage,
}

struct TabState {
    child: Arc<Child>,
    history: Vec<Target>,
    position: usize,
    plan: RunPlan,
    navigating: bool,
    /// What the page has asked for meanwhile. Only the latest counts.
    queued: Option<navigation::Move>,
    closed: bool,
}

impl Tab {
    pub fn child(&self) -> Arc<Child> {
        self.state.lock().child.clone()
    }
}

impl Browser {
    pub fn new(options: Options, listener: impl Fn(u32, Event) + Send + Sync + 'static) -> Arc<Browser> {
        static LAST: AtomicU32 = AtomicU32::new(0);
        Arc::new(Browser {
            number: LAST.fetch_add(1, Relaxed) + 1,
            options,
            cookies: CookieJar::default(),
            listener: Box::new(listener),
            tabs: Mutex::default(),
            last_tab: AtomicU32::new(0),
            spare: Mutex::default(),
            local_storage: storage::Storage::default(),
            activity: AtomicU64::new(0),
            interrupted: AtomicBool::new(false),
        })
    }

    pub fn tab(&self, id: u32) -> Result<Arc<Tab>> {
        self.tabs.lock().get(&id).cloned().ok_or_else(|| anyhow!("there is no tab {id}"))
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().values().cloned().collect()
    }

    /// Leaves a number out, so that tabs keep the numbers of their targets when one fails.
    pub fn skip_tab_number(&self) {
        self.last_tab.fetch_add(1, Relaxed);
    }

    pub fn activity(&self) -> u64 {
        self.activity.load(Relaxed)
    }

    fn tell(&self, tab: u32, event: Event) {
        (self.listener)(tab, event);
    }

    /// Ends every child at once, with no `unload`, and waits for their last words.
    pub fn kill_all(&self) {
        self.dismiss_all().iter().for_each(|child| child.wait_until_gone());
    }

    /// The same without waiting.
    pub fn dismiss_all(&self) -> Vec<Arc<Child>> {
        let tabs = std::mem::take(&mut *self.tabs.lock());
        let children: Vec<_> = tabs.values().map(|tab| tab.mark_closed()).chain(self.take_spare()).collect();
        children.iter().for_each(|child| child.dismiss());
        children
    }
}
