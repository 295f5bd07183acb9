//! `--server`: a Node script that answers the pages, on their clock and under their schedule.
//!
//! Under a schedule nothing travels while a child runs. Once all have offered, the traffic is *settled*: the network
//! gets what the server wrote and does all that it can, the server gets what is for it, and all offer again.

use crate::{Browser, COMMAND_TIMEOUT, Document, Event, Result, Target};
use parking_lot::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};
use tabscope_network::Tunnel;
use tabscope_protocol::messages::{BrowserToRenderer, NodeScript, RunPlan};
use tabscope_protocol::net::Wire;
use tabscope_protocol::os::Deadline;
use tabscope_protocol::{Id, RequestId, TabId, trace};
use tabscope_scheduler::policy::Steering;
use tabscope_words::say;
use url::Url;

/// A piece of a connection, and its cause.
type Piece = (RequestId, Wire, Id);

pub(crate) struct Server {
    browser: Weak<Browser>,
    tunnel: Arc<Tunnel>,
    script: OnceLock<Arc<Document>>,
    for_script: Mutex<Vec<Piece>>,
    from_script: Mutex<Vec<Piece>>,
}

impl Server {
    fn deliver_to_script(&self) {
        let mut pieces = self.for_script.lock();
        for (id, wire, cause) in pieces.drain(..) {
            match self.script.get().filter(|script| script.process.state().exit.is_none()) {
                Some(script) => {
                    let outer = trace::set_cause(cause);
                    script.send(BrowserToRenderer::Wire(id, wire));
                    trace::set_cause(outer);
                }
                None => self.tunnel.close(),
            }
        }
    }

    fn deliver_to_network(&self) {
        self.from_script.lock().drain(..).for_each(|(id, wire, cause)| self.tunnel.receive(id, wire, cause));
    }

    /// Fails the requests that wait for the script.
    pub fn disconnect(&self) {
        self.tunnel.close();
    }

    /// The scheduler asks for this with its lock held, so the rest happens on the network's thread.
    pub fn settle(self: &Arc<Self>) {
        self.deliver_to_network();
        let server = self.clone();
        tabscope_network::when_idle(move || {
            server.deliver_to_script();
            let is_awaited = server.tunnel.is_awaited();
            server.browser.upgrade().map(|browser| browser.steer(|steering| steering.settled(is_awaited)));
        });
    }
}

impl Browser {
    /// Returns once it listens. Under a schedule the clock must be held until the pages are open.
    pub fn start_server(self: &Arc<Self>, script: NodeScript) -> Result<()> {
        let browser = Arc::downgrade(self);
        let post =
            move |id, wire, cause| _ = browser.upgrade().map(|browser| browser.send_to_server((id, wire, cause)));
        let (tunnel, browser) = (Tunnel::new(Box::new(post)), Arc::downgrade(self));
        self.network.tunnel.get_or_init(|| tunnel.clone());
        let (own, for_script, from_script) = Default::default();
        let server =
            self.server.get_or_init(|| Arc::new(Server { browser, tunnel, script: own, for_script, from_script }));
        self.subscribe(|browser, tab, event| {
            if let (TabId::SERVER, Event::Exited(_) | Event::Crashed(_), Some(server)) =
                (tab, event, browser.server.get())
            {
                server.deliver_to_network();
                server.tunnel.close();
            }
        });

        let file = tabscope_protocol::text::file_name(&script.path);
        let tab = self.open(Target::Node(script), RunPlan { is_server: true, ..RunPlan::default() })?;
        let process = &server.script.get_or_init(|| tab.document()).process;
        self.wait_for_the_server();
        let patience = if self.steering.is_some() { Default::default() } else { COMMAND_TIMEOUT };
        process
            .wait(Deadline::after(patience), |state| (state.gone || !server.tunnel.ports().is_empty()).then_some(()));
        if !server.tunnel.ports().is_empty() {
            return Ok(());
        }
        let exit =
            process.wait(Deadline::after(crate::process::EXIT_TIMEOUT), |state| state.exit.filter(|_| state.gone));
        Err(match exit {
            Some(exit) => say!("server.ended", file, exit = exit.words()),
            None => say!("server.no-port", file),
        })
    }

    pub(crate) fn server_ports(&self) -> Vec<u16> {
        self.server.get().map(|server| server.tunnel.ports()).unwrap_or_default()
    }

    /// Port 0 stands for the server's first port, which no one knows beforehand.
    pub(crate) fn with_server_port(&self, mut url: Url) -> Url {
        if url.port() == Some(0) {
            url.set_port(self.server_ports().first().copied().or(url.port())).ok();
        }
        url
    }

    /// True on real time, when the traffic is to move on at once.
    pub(crate) fn note_traffic(&self) -> bool {
        self.server.get().is_some() && self.steer(Steering::note_traffic).is_none()
    }

    fn send_to_server(&self, piece: Piece) {
        let Some(server) = self.server.get() else { return };
        server.for_script.lock().push(piece);
        if self.note_traffic() {
            server.deliver_to_script();
        }
    }

    pub(crate) fn receive_from_server(&self, id: RequestId, wire: Wire) {
        let Some(server) = self.server.get() else { return };
        server.from_script.lock().push((id, wire, trace::cause()));
        self.activity.fetch_add(1, Relaxed);
        if self.note_traffic() {
            server.deliver_to_network();
        }
    }

    pub(crate) fn note_server_port(&self, port: u16) {
        self.server.get().into_iter().for_each(|server| server.tunnel.add_port(port));
        self.note_traffic();
    }
}
