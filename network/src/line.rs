//! The browser process's end of its exchanges with the network process, which it does not trust.

use crate::{Result, trail};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use tabscope_protocol::exchange::{BrowserToNetwork, Incoming, NetworkToBrowser, Outgoing, WINDOW_BYTES};
use tabscope_protocol::{Id, RequestId};
use tabscope_words::{Phrase, say};
use tokio::sync::mpsc;

/// Takes a message for the network process, and its cause. It must not block.
type Post = Box<dyn Fn(BrowserToNetwork, Id) + Send + Sync>;

struct Open {
    reports: mpsc::UnboundedSender<(NetworkToBrowser, Id)>,
    /// What the network process may still send.
    room: usize,
}

/// To one network process, for as long as that lives.
pub struct Line {
    post: Post,
    /// Once it is closed, why.
    open: Mutex<Result<FxHashMap<RequestId, Open>>>,
}

/// One request and all that comes of it. Dropping it ends that.
pub struct Exchange {
    pub(crate) id: RequestId,
    line: Arc<Line>,
    reports: mpsc::UnboundedReceiver<(NetworkToBrowser, Id)>,
    /// The cost of the reports that have been taken since room was last given back.
    taken: usize,
    is_over: bool,
}

impl Line {
    pub fn new(post: Post) -> Arc<Line> {
        Arc::new(Line { post, open: Mutex::new(Ok(FxHashMap::default())) })
    }

    pub fn is_closed(&self) -> bool {
        self.open.lock().is_err()
    }

    /// Fails every exchange, now and later.
    pub fn close(&self, why: Phrase) {
        *self.open.lock() = Err(why);
    }

    /// False for what an honest network process would not send.
    pub fn receive(&self, report: NetworkToBrowser, cause: Id) -> bool {
        use NetworkToBrowser::*;
        let (GotHead(id, _) | GotBody(id, ..) | GotFrame(id, _) | GotError(id, _)) = report else { return false };
        let mut open = self.open.lock();
        // The exchange may have been ended meanwhile.
        let Some(open) = open.as_mut().ok().and_then(|open| open.get_mut(&id)) else { return true };
        let Some(room) = open.room.checked_sub(report.cost()) else { return false };
        open.room = room;
        open.reports.send((report, cause)).ok();
        true
    }

    pub(crate) async fn send(self: Arc<Self>, request: Outgoing) -> Result<(Incoming, Exchange)> {
        let (id, (sender, reports)) = (RequestId::next(), mpsc::unbounded_channel());
        self.open.lock().as_mut().map_err(|why| why.clone())?.insert(id, Open { reports: sender, room: WINDOW_BYTES });
        let mut exchange = Exchange { id, line: self, reports, taken: 0, is_over: false };
        exchange.post(BrowserToNetwork::SendRequest(id, Box::new(request)));
        match exchange.next().await? {
            NetworkToBrowser::GotHead(_, head) => Ok((*head, exchange)),
            _ => Err(out_of_turn()),
        }
    }
}

pub(crate) fn out_of_turn() -> Phrase {
    say!("network.out-of-turn")
}

impl Exchange {
    pub(crate) fn post(&self, message: BrowserToNetwork) {
        (self.line.post)(message, trail::current().get());
    }

    /// Safe to cancel.
    pub(crate) async fn next(&mut self) -> Result<NetworkToBrowser> {
        let Some((report, cause)) = self.reports.recv().await else {
            return Err(self.line.open.lock().as_ref().err().cloned().unwrap_or_else(out_of_turn));
        };
        trail::current().set(cause);
        self.is_over = matches!(report, NetworkToBrowser::GotBody(.., true) | NetworkToBrowser::GotError(..));
        self.taken += report.cost();
        if self.taken >= WINDOW_BYTES / 2 && !self.is_over {
            let taken = std::mem::take(&mut self.taken);
            self.line
                .open
                .lock()
                .iter_mut()
                .filter_map(|open| open.get_mut(&self.id))
                .for_each(|open| open.room += taken);
            self.post(BrowserToNetwork::MakeRoom(self.id, taken));
        }
        if let NetworkToBrowser::GotError(_, why) = report { Err(why) } else { Ok(report) }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let was_open = self.line.open.lock().as_mut().is_ok_and(|open| open.remove(&self.id).is_some());
        if was_open && !self.is_over {
            self.post(BrowserToNetwork::EndExchange(self.id));
        }
    }
}
