//! The browser process's side of the network process. It starts when a request first needs it, and again after it dies.

use super::supervisor::{self, Child};
use super::{EXIT_TIMEOUT, Exit};
use crate::collector;
use crossbeam_channel::{Receiver, unbounded};
use nix::sys::signal::Signal;
use parking_lot::{Condvar, Mutex};
use std::io;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tabscope_network::Line;
use tabscope_protocol::exchange::{BrowserToNetwork, NetworkToBrowser};
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::link::{self, ReceiveError};
use tabscope_protocol::messages::Sandbox;
use tabscope_protocol::trace::{self, Fate, Record, Ring};
use tabscope_protocol::{BrowserId, Id, ProcessId};
use tabscope_trace::ProcessKind;
use tabscope_words::{Phrase, say};

/// What may wait for a network process that does not read. Past this it is ended.
const BACKLOG_BYTES: usize = 8 * PAYLOAD_BYTES;

/// Browsers with the same settings may share one. It ends when the last of them does.
#[derive(Default)]
pub struct NetworkProcess(Mutex<Option<Arc<Running>>>);

struct Running {
    line: Arc<Line>,
    state: Mutex<State>,
    ended: Condvar,
    backlog: Arc<AtomicUsize>,
}

#[derive(Default)]
struct State {
    /// None before it has started, and once it is gone.
    child: Option<Child>,
    sandbox: Sandbox,
    is_dismissed: bool,
}

type Queue = Receiver<Option<(BrowserToNetwork, Id)>>;

fn size_of_message(message: &BrowserToNetwork) -> usize {
    256 + match message {
        BrowserToNetwork::SendRequest(_, request) => {
            request.url.as_str().len() + request.body.as_ref().map_or(0, |it| it.0.len())
        }
        BrowserToNetwork::SendFrame(_, data) => data.size(),
        _ => 0,
    }
}

impl NetworkProcess {
    /// Never blocks: requests wait in the line while the process starts. It is traced as that browser's.
    pub(crate) fn line(&self, browser: BrowserId, is_sandboxed: bool) -> Arc<Line> {
        let mut current = self.0.lock();
        match current.as_ref().filter(|running| !running.line.is_closed()) {
            Some(running) if running.backlog.load(Relaxed) < BACKLOG_BYTES => return running.line.clone(),
            Some(stuck) => stuck.dismiss(),
            None => {}
        }
        current.insert(Running::start(browser, is_sandboxed)).line.clone()
    }

    /// Its pid and its sandbox, if it is running.
    pub fn listing(&self) -> Option<(u32, Sandbox)> {
        let running = self.0.lock().clone()?;
        let state = running.state.lock();
        Some((state.child?.pid, state.sandbox))
    }

    /// After a signal that ends the process, returns once its requests have failed.
    pub fn kill(&self, signal: Signal) -> crate::Result<()> {
        let not_running = || say!("network.not-running");
        let running = self.0.lock().clone().ok_or_else(not_running)?;
        let mut state = running.state.lock();
        let child = state.child.ok_or_else(not_running)?;
        note(Fate::Signal, child, Phrase::verbatim(signal));
        if child.signal(signal) && super::is_deadly(signal) {
            running.ended.wait_while_for(&mut state, |state| state.child.is_some(), EXIT_TIMEOUT);
        }
        Ok(())
    }
}

impl Drop for NetworkProcess {
    fn drop(&mut self) {
        self.0.get_mut().iter().for_each(|running| running.dismiss());
    }
}

fn note(what: Fate, child: Child, detail: Phrase) {
    trace::record(Record::Process { what, pid: child.pid, tab: None, detail: Some(detail), code: None });
}

impl Running {
    fn start(browser: BrowserId, is_sandboxed: bool) -> Arc<Running> {
        let ((outbox, queue), backlog, id) = (unbounded(), Arc::<AtomicUsize>::default(), ProcessId::next());
        let (posted, counted) = (outbox.clone(), backlog.clone());
        let line = Line::new(Box::new(move |message, cause| {
            counted.fetch_add(size_of_message(&message), Relaxed);
            posted.send(Some((message, cause))).ok();
        }));
        let running = Arc::new(Running { line, state: Mutex::default(), ended: Condvar::new(), backlog });
        let own = running.clone();
        let serve = move || {
            let why =
                own.serve(id, browser, is_sandboxed, queue).unwrap_or_else(|error| say!("process.cannot-start", error));
            outbox.send(None).ok();
            own.line.close(say!("network.process-ended", why));
            own.state.lock().child = None;
            own.ended.notify_all();
        };
        if let Err(error) = super::link_thread("ipc-in", id).spawn(serve) {
            running.line.close(say!("process.cannot-start", error));
        }
        running
    }

    fn dismiss(&self) {
        let mut state = self.state.lock();
        state.is_dismissed = true;
        state.child.into_iter().for_each(|child| _ = child.signal(Signal::SIGKILL));
    }

    /// Starts the process and reads from it. Gives the reason for its end.
    fn serve(&self, id: ProcessId, browser: BrowserId, is_sandboxed: bool, queue: Queue) -> io::Result<Phrase> {
        let ((ring, ring_file), (socket, far_end)) = (Ring::create()?, UnixStream::pair()?);
        collector::prepare(&ring, browser);
        let (child, exit) = supervisor::start_network(id, is_sandboxed, far_end.into(), ring_file)?;
        collector::watch(
            collector::Watched { pid: child.pid, id, browser, ring: Arc::new(ring) },
            ProcessKind::Network,
        );
        note(Fate::Spawn, child, Phrase::verbatim("network"));
        let mut state = self.state.lock();
        state.child = Some(child);
        let is_wanted = !state.is_dismissed;
        drop(state);

        let ((sender, receiver), backlog) = (link::over(socket), self.backlog.clone());
        let writer = super::link_thread("ipc-out", id).spawn(move || {
            queue.iter().map_while(|next| next).try_for_each(|(message, cause)| {
                backlog.fetch_sub(size_of_message(&message), Relaxed);
                sender.send(None, &message, cause)
            })
        });
        let fault = match writer {
            Ok(_) if is_wanted => self.read(receiver),
            writer => writer.err().map(Phrase::from),
        };
        child.signal(Signal::SIGKILL);
        let why = fault.unwrap_or(exit.recv().map_or_else(Phrase::verbatim, Exit::words));
        note(Fate::Exit, child, why.clone());
        if !self.state.lock().is_dismissed && !supervisor::is_ending() {
            note(Fate::Crash, child, why.clone());
        }
        collector::forget(child.pid);
        Ok(why)
    }

    /// Ends when the process does, or with the reason to end it.
    fn read(&self, mut receiver: link::Receiver<NetworkToBrowser>) -> Option<Phrase> {
        loop {
            match receiver.receive() {
                Ok((_, NetworkToBrowser::Sandboxed(sandbox))) => self.state.lock().sandbox = sandbox,
                Ok((_, report)) => {
                    if !self.line.receive(report, trace::cause()) {
                        return Some(say!("process.bad-message", why = "more than flow control allows"));
                    }
                }
                Err(ReceiveError::Malformed(why)) => return Some(say!("process.bad-message", why)),
                Err(ReceiveError::Closed) => return None,
            }
        }
    }
}
