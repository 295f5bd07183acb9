//! Lets a test driver see each request, and decide what becomes of it. With no watcher, none of this runs.

use crate::body::Source;
use crate::failure::{error_name, named};
use crate::http::{Hop, Response};
use crate::{AddressSpace, Client, Network, Result};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::SystemTime;
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::net::{Destination, Headers, Initiator, SocketData};
use tabscope_protocol::{DocumentId, NavigableId, RequestId};
use tabscope_words::{Phrase, say};
use tokio::sync::oneshot;

/// The largest body of which a watcher gets a copy.
pub const WATCHED_BODY_BYTES: usize = 20 << 20;

/// It must not block.
pub(crate) type Watcher = Arc<dyn Fn(Report) + Send + Sync>;

/// Whose request it is. A navigation's request belongs to the document that it will bring.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub navigable: NavigableId,
    pub document: DocumentId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Resource(Destination, Initiator),
    Preflight,
    Socket,
}

pub struct Report {
    /// It stays the same across redirects.
    pub request: RequestId,
    pub place: Place,
    pub time: SystemTime,
    pub news: News,
}

/// In the order in which they come. A redirect goes back from `Answered` to `Planned`.
pub enum News {
    /// Its headers lack those that are added last: the host, the cookies, the length, the codings and the languages.
    Planned(Purpose, Box<Hop>),
    /// The hop is ready to leave. If the sender is dropped, it leaves as planned.
    Waiting(oneshot::Sender<Decision>),
    /// The server asks for Basic authentication in that realm. The answer is the value for `Authorization`.
    Challenged(String, oneshot::Sender<String>),
    /// With the headers that were sent, if a server gave the answer.
    Answered(Box<Incoming>, Option<Headers>),
    /// The last answer has passed all checks, and goes to the page.
    Accepted,
    FrameSent(SocketData),
    FrameReceived(SocketData),
    /// With the size of the decoded body, and the body itself unless it is too large.
    Finished(usize, Option<Vec<u8>>),
    /// With Chromium's name for the failure.
    Failed(String),
}

pub enum Decision {
    /// Another URL is not a redirect: the page does not learn of it.
    Send(Box<Hop>),
    /// In place of the server. CORS, cookies and redirects apply as if the server had answered so.
    Fulfil(Box<Incoming>, Vec<u8>),
    /// With a name such as `net::ERR_FAILED`.
    Fail(String),
}

/// One watched request. Dropping it before its end reports it as aborted.
pub struct Watch {
    watcher: Watcher,
    request: RequestId,
    place: Place,
    purpose: Purpose,
    size: usize,
    body: Option<Vec<u8>>,
    is_over: bool,
}

/// Keeps a request's reports from the watcher until it is dropped.
pub struct Withheld {
    watcher: Watcher,
    reports: Arc<Mutex<Option<Vec<Report>>>>,
}

impl Drop for Withheld {
    fn drop(&mut self) {
        self.reports.lock().take().into_iter().flatten().for_each(&*self.watcher);
    }
}

impl Network {
    /// From now on, the watcher is told of all requests of clients that have a place. A network has one watcher.
    pub fn set_watcher(&self, watcher: impl Fn(Report) + Send + Sync + 'static) {
        self.watcher.set(Arc::new(watcher)).ok();
    }

    pub fn is_watched(&self) -> bool {
        self.watcher.get().is_some()
    }

    pub(crate) fn watch(&self, client: &Client, purpose: Purpose) -> Option<Watch> {
        let (watcher, place) = (self.watcher.get()?.clone(), client.place?);
        let request = RequestId::next();
        Some(Watch { watcher, request, place, purpose, size: 0, body: Some(Vec::new()), is_over: false })
    }
}

impl Watch {
    pub(crate) fn tell(&self, news: News) {
        (self.watcher)(Report { request: self.request, place: self.place, time: SystemTime::now(), news });
    }

    pub(crate) fn withhold(&mut self) -> Withheld {
        let (watcher, reports) = (self.watcher.clone(), Arc::new(Mutex::new(Some(Vec::new()))));
        let withheld = Withheld { watcher: watcher.clone(), reports: reports.clone() };
        self.watcher = Arc::new(move |report| match &mut *reports.lock() {
            Some(reports) => reports.push(report),
            None => watcher(report),
        });
        withheld
    }

    pub(crate) fn plan(&self, hop: &mut Hop) {
        hop.add_missing([("user-agent", Some(crate::process::USER_AGENT.into()))]);
        self.tell(News::Planned(self.purpose, Box::new(hop.clone())));
    }

    /// The watcher may change the hop, or give the response itself.
    pub(crate) async fn decide(&self, hop: &mut Hop) -> Result<Option<Response>> {
        let (sender, decision) = oneshot::channel();
        self.tell(News::Waiting(sender));
        match decision.await {
            Ok(Decision::Send(changed)) => *hop = *changed,
            Ok(Decision::Fulfil(head, bytes)) => {
                self.tell(News::Answered(head.clone(), None));
                // The driver acts for the user, so its pages may reach what a local page may.
                let address_space = AddressSpace::Loopback;
                return Ok(Some(Response { head: *head, source: Source::Whole(bytes), address_space }));
            }
            Ok(Decision::Fail(name)) => return Err(named(say!("network.failed-by-driver", name), &name)),
            Err(_) => {}
        }
        Ok(None)
    }

    pub(crate) async fn ask_to_log_in(&self, realm: String) -> Option<String> {
        let (sender, authorization) = oneshot::channel();
        self.tell(News::Challenged(realm, sender));
        authorization.await.ok()
    }

    pub(crate) fn note_body(&mut self, bytes: &[u8]) {
        self.size += bytes.len();
        match &mut self.body {
            Some(body) if self.size <= WATCHED_BODY_BYTES => body.extend_from_slice(bytes),
            _ => self.body = None,
        }
    }

    pub(crate) fn end(&mut self, failure: Option<&Phrase>) {
        if std::mem::replace(&mut self.is_over, true) {
            return;
        }
        let news = match failure {
            Some(why) => News::Failed(error_name(why)),
            None => News::Finished(self.size, self.body.take()),
        };
        self.tell(news);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.end(Some(&say!("network.aborted")));
    }
}
