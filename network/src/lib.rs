//! The network, and files. Every rule about who may read what is kept here, in the browser process, out of any page's
//! reach. It knows a [`Client`], and nothing of tabs. The sockets are in a process of their own: see [`process`].

mod about;
mod address;
mod authentication;
mod body;
mod client;
mod content_type;
mod cookie_date;
mod cookies;
mod cors;
mod document;
mod failure;
mod fetch;
mod files;
mod http;
mod line;
pub mod process;
mod referrer;
mod replay;
mod socket;
mod trail;
mod transfers;
mod tunnel;
pub mod watch;

pub use address::{AddressSpace, keep_pages_from};
pub use client::{Client, Embedding, Role};
pub use cookies::{Cookie, SameSite};
pub use document::Loaded;
pub use failure::{error_name, named as with_error_name};
pub use files::content_type as content_type_of_file;
pub use http::{Hop, from_header_value, to_header_value};
pub use line::Line;
pub use referrer::ReferrerPolicy;
pub use replay::{Recording, Replayer};
pub use tokio_util::sync::CancellationToken;
pub use transfers::{Room, Transfers};
pub use tunnel::Tunnel;

use cookies::CookieJar;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;
use tabscope_words::{Phrase, say};
use tokio::runtime::{Builder, Handle};
use tokio::sync::RwLock;

type Result<T> = std::result::Result<T, Phrase>;

/// Gives the line to the network process, which it starts if that is not running.
type LineToProcess = Box<dyn Fn() -> Arc<Line> + Send + Sync>;

/// What the documents of one browser share.
pub struct Network {
    line: LineToProcess,
    pub cookies: CookieJar,
    /// Answers requests in place of their servers.
    pub replayer: Option<Replayer>,
    pub tunnel: OnceLock<Arc<Tunnel>>,
    /// Makes requests reach their servers in a repeatable order.
    turn: Option<Arc<RwLock<()>>>,
    /// The first file that a local page read and that Chromium would have refused it.
    file_read: OnceLock<String>,
    latencies: Mutex<BTreeMap<String, Duration>>,
    watcher: OnceLock<watch::Watcher>,
    log_ins: authentication::LogIns,
}

impl Network {
    /// `in_turns` is for a run that follows a schedule.
    pub fn new(line: LineToProcess, replayer: Option<Replayer>, in_turns: bool) -> Network {
        let shared = replayer.as_ref().map(|replayer| replayer.recording.turn.clone());
        let (cookies, tunnel, file_read, latencies) = Default::default();
        let (watcher, log_ins) = Default::default();
        let turn = shared.or(in_turns.then(Arc::default));
        Network { line, cookies, replayer, tunnel, turn, file_read, latencies, watcher, log_ins }
    }

    fn tunnel_to(&self, url: &url::Url) -> Option<&Arc<Tunnel>> {
        self.tunnel.get().filter(|tunnel| tunnel.serves(url))
    }

    /// Under a schedule: how long each server took to answer, by the short name of the request.
    pub fn latencies(&self) -> BTreeMap<String, Duration> {
        self.latencies.lock().clone()
    }

    /// From now on, local pages reach only loopback.
    pub fn note_file_read(&self, url: &url::Url) {
        self.file_read.get_or_init(|| tabscope_protocol::text::file_name(url.as_str()));
    }
}

static IDLE_WORK: Mutex<Vec<Box<dyn FnOnce() + Send>>> = Mutex::new(Vec::new());

fn run_idle_work() {
    let all = std::mem::take(&mut *IDLE_WORK.lock());
    all.into_iter().for_each(|work| work());
}

/// Runs it on the network's thread, once that has done all that it can with what it has been given so far.
pub fn when_idle(work: impl FnOnce() + Send + 'static) {
    runtime().map(|runtime| runtime.spawn(async { IDLE_WORK.lock().push(Box::new(work)) })).ok();
}

/// One thread serves all sockets.
pub fn runtime() -> Result<&'static Handle> {
    static RUNTIME: LazyLock<std::io::Result<Handle>> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().on_thread_park(run_idle_work).build()?;
        let handle = runtime.handle().clone();
        std::thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(handle)
    });
    RUNTIME.as_ref().map_err(|error| say!("network.no-thread", error))
}
