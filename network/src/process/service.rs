//! Carries out exchanges, each as a task of its own.

use super::body::Body;
use super::{frames, http, opaque};
use crate::trail::Trail;
use crate::{Result, Tunnel, runtime};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use tabscope_protocol::exchange::{BrowserToNetwork, Incoming, NetworkToBrowser, Outgoing, Route, WINDOW_BYTES};
use tabscope_protocol::net::header;
use tabscope_protocol::trace::{self, Stage};
use tabscope_protocol::{Bytes, Id, RequestId};
use tabscope_words::say;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::AbortHandle;

/// Takes a report for the browser process, and its cause.
type Report = Box<dyn Fn(NetworkToBrowser, Id) + Send + Sync>;

struct Open {
    task: AbortHandle,
    room: Arc<Semaphore>,
    trail: Trail,
    frames: mpsc::UnboundedSender<frames::Outbound>,
}

pub struct Service {
    /// Its way to servers, if that is not the network.
    tunnel: Option<Arc<Tunnel>>,
    report: Report,
    runtime: &'static Handle,
    open: Mutex<FxHashMap<RequestId, Open>>,
}

/// The way from one exchange's task to the browser process.
pub(super) struct Reporter {
    pub id: RequestId,
    service: Arc<Service>,
    room: Arc<Semaphore>,
    trail: Trail,
}

impl Reporter {
    pub async fn send(&self, report: NetworkToBrowser) {
        if let Ok(permits) = self.room.acquire_many(report.cost() as u32).await {
            permits.forget();
        }
        (self.service.report)(report, self.trail.get());
    }
}

impl Service {
    pub fn new(tunnel: Option<Arc<Tunnel>>, report: Report) -> Result<Arc<Service>> {
        Ok(Arc::new(Service { tunnel, report, runtime: runtime()?, open: Mutex::default() }))
    }

    pub fn handle(self: &Arc<Self>, message: BrowserToNetwork, cause: Id) {
        let mut open = self.open.lock();
        let tell_socket = |open: Option<&Open>, outbound| {
            open.map(|open| {
                open.trail.set(cause);
                open.frames.send(outbound).ok()
            })
        };
        match message {
            BrowserToNetwork::SendRequest(id, request) => _ = open.insert(id, self.start(id, *request, cause)),
            BrowserToNetwork::MakeRoom(id, bytes) => _ = open.get(&id).map(|open| open.room.add_permits(bytes)),
            BrowserToNetwork::EndExchange(id) => _ = open.remove(&id).map(|open| open.task.abort()),
            BrowserToNetwork::SendFrame(id, data) => _ = tell_socket(open.get(&id), frames::Outbound::Data(data)),
            BrowserToNetwork::SendClose(id, code, reason) => {
                _ = tell_socket(open.get(&id), frames::Outbound::Close(code, reason))
            }
        }
    }

    fn start(self: &Arc<Self>, id: RequestId, request: Outgoing, cause: Id) -> Open {
        let (room, trail, (frames, outbound)) =
            (Arc::new(Semaphore::new(WINDOW_BYTES)), Trail::from(cause), mpsc::unbounded_channel());
        let reporter = Reporter { id, service: self.clone(), room: room.clone(), trail: trail.clone() };
        let exchange = async move {
            if let Err(why) = reporter.service.perform(request, outbound, &reporter).await {
                reporter.send(NetworkToBrowser::GotError(id, why)).await;
            }
            reporter.service.open.lock().remove(&id);
        };
        Open { task: self.runtime.spawn(trail.clone().follow(exchange)).abort_handle(), room, trail, frames }
    }

    async fn perform(
        &self,
        request: Outgoing,
        outbound: mpsc::UnboundedReceiver<frames::Outbound>,
        to: &Reporter,
    ) -> Result<()> {
        let (is_opaque, route, wants_a_socket) =
            (request.is_opaque, request.route, header(&request.headers, "upgrade").is_some());
        // A query may hold a password.
        let place = request.url.origin().ascii_serialization() + request.url.path();
        trace::stage(Stage::Request, to.trail.get(), || say!("stage.request", method = request.method, place));
        let response = http::send(request, self.tunnel.as_ref()).await?;
        let (status, headers) = (response.status().as_u16(), http::headers_of(&response));
        trace::stage(Stage::Response, to.trail.get(), || say!("stage.response", status, place));

        let server = response.remote_addr().filter(|_| route != Route::Proxy);
        let is_http2 = response.version() == reqwest::Version::HTTP_2;
        let head =
            Incoming { status, status_text: http::status_text(&response), headers: headers.clone(), server, is_http2 };
        to.send(NetworkToBrowser::GotHead(to.id, Box::new(head))).await;
        if status == 101 && wants_a_socket {
            return frames::converse(response, outbound, to).await;
        }
        let mut body = Body::of(response, &headers);
        let (mut bytes, mut is_last) =
            if is_opaque { opaque::start_of(&mut body, &headers).await? } else { body.read().await? };
        loop {
            to.send(NetworkToBrowser::GotBody(to.id, Bytes(bytes), is_last)).await;
            if is_last {
                return Ok(());
            }
            (bytes, is_last) = body.read().await?;
        }
    }
}
