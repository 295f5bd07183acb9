//! A Node process: one agent, on a loop with libuv's phases. `event_loop.rs` is that loop.

mod callbacks;
mod children;
mod endpoint;
mod event_loop;
mod export_names;
mod failure;
mod files;
mod http;
mod modules;
mod operations;
mod os;
mod output;
mod own_messages;
mod own_requests;
mod phases;
mod pool;
mod process;
mod punycode;
mod signals;
mod state;
mod tcp;
mod terminal;
mod tls;
mod visitors;
mod vm;
mod watch;
mod workers;
mod zlib;

pub use children::Lineage;

use crossbeam_channel::{Sender, bounded, unbounded};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use std::convert::Infallible;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::{Arc, OnceLock};
use tabscope_protocol::link::Receiver;
use tabscope_protocol::messages::{BrowserToRenderer, Level, NodeScript, RendererToBrowser, RunPlan, Sandbox};
use tabscope_protocol::schedule::Name;
use tabscope_protocol::{DocumentId, Id, ProcessId, trace};
use tabscope_runtime::agent::{self, STACK_BYTES, Scope};
use tabscope_runtime::browser::{self, Inheritance};
use tabscope_runtime::engine::{Js, Natives, glue, must};
use tabscope_runtime::event_loop::{Delivery, Inbox, Plan, Ticket, idle};
use tabscope_runtime::host::{self, Host};
use tabscope_runtime::network::{self, Job};
use tabscope_runtime::realm::{self, Client, realm};
use url::Url;

static SCRIPT: OnceLock<NodeScript> = OnceLock::new();

fn script() -> &'static NodeScript {
    SCRIPT.get().expect("the script arrives before any JavaScript runs")
}

/// Whether a script started this process through `process.execPath`. Glue then reads Node's command line.
fn acts_as_node() -> bool {
    script().path.is_empty()
}

/// Node has no timer thread and no event-trigger: its own loop does their work.
#[derive(Default)]
struct NodeHost {
    http: OnceLock<Sender<(Job, Id)>>,
}

impl Host for NodeHost {
    fn start_timer(&self, _: u64, _: Ticket<()>) {
        unreachable!("`queueTaskAfter` is one of the loop's own timers here");
    }

    fn cancel_timer(&self, _: u64, _: Id) {}

    fn trigger(&self, delivery: Delivery) {
        delivery.enqueue();
    }

    fn serves(&self, url: &Url) -> bool {
        own_requests::is_served_here(url)
    }

    fn network(&self, job: Job) {
        if let Job::Start { request, .. } = &job {
            own_requests::note_sent(request);
        }
        let http = self.http.get_or_init(|| {
            let (sender, jobs) = unbounded();
            std::thread::Builder::new()
                .name("http".into())
                .spawn(move || network::serve(&jobs))
                .expect("a thread for fetch");
            sender
        });
        http.send((job, trace::cause())).ok();
    }

    fn note_own_message(&self, port: Id, task: &Plan) {
        state::the_loop().own_messages.change(|messages| messages.note_posted(port, task));
    }

    fn show(&self, _: Option<DocumentId>, level: Level, text: String) {
        output::show(level, text);
    }
}

pub fn main(inheritance: Inheritance) -> io::Result<Infallible> {
    // The script's own children must not get the link.
    fcntl(&inheritance.socket, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC))?;
    run(browser::connect(inheritance)?, None)
}

/// For a process that a script has started. `cause` is the task that did so.
pub fn act_as_node(
    id: ProcessId,
    link: OwnedFd,
    ring: OwnedFd,
    cause: Id,
    args: Vec<String>,
) -> io::Result<Infallible> {
    let (path, extra_env, plan) = (String::new(), Vec::new(), RunPlan::default());
    SCRIPT.get_or_init(|| NodeScript { path, source: None, args, node10: false, foreground: true, extra_env, plan });
    run(browser::attach(id, link, ring)?, Some(cause))
}

/// With no cause, the script has yet to come from the browser process.
fn run(receiver: Receiver<BrowserToRenderer>, cause: Option<Id>) -> io::Result<Infallible> {
    browser::send(RendererToBrowser::Sandboxed(Sandbox::default()));
    host::install(NodeHost::default());
    idle::let_connections_hold();
    let (sender, arrival) = bounded(1);
    if let Some(cause) = cause {
        sender.send((DocumentId::default(), cause)).ok();
    }
    std::thread::Builder::new().name("js".into()).stack_size(STACK_BYTES).spawn(move || {
        must(prepare(Inbox::new("js", Name::default())));
        if let Ok((document, cause)) = arrival.recv() {
            realm().client.get_or_init(|| Client {
                document,
                url: script().path.as_str().into(),
                origin: "null".into(),
            });
            trace::set_cause(cause);
            event_loop::run_script();
        }
    })?;
    browser::read(receiver, |document, message| match message {
        BrowserToRenderer::RunScript(script) => {
            SCRIPT.get_or_init(|| *script);
            sender.send((document, trace::cause())).ok();
        }
        BrowserToRenderer::Wire(id, wire) => visitors::receive(id, wire),
        _ => {}
    })
}

/// Gives this thread its agent and its loop.
fn prepare(inbox: Arc<Inbox>) -> Js<()> {
    agent::start(Scope::Node, inbox)?;
    agent::agent().embedder.set(state::Loop::new()?);
    realm::create()?;
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("node/native")?.binding_callbacks();
    process::install(&natives);
    output::install(&natives);
    callbacks::install(&natives);
    phases::install(&natives)?;
    pool::install(&natives);
    tcp::install(&natives);
    children::install(&natives);
    signals::install(&natives);
    workers::install(&natives);
    tls::install(&natives);
    http::install(&natives);
    modules::install(&natives);
    terminal::install(&natives);
    watch::install(&natives);
    punycode::install(&natives);
    vm::install(&natives);
    zlib::install(&natives);
    Ok(())
}
