//! One child's requests in flight. Response bodies have flow control: the child grants credit for the bytes that it is
//! ready to take. Each child has its own share of sockets and memory, so a flood slows no other.

use crate::body::{Body, Source};
use crate::cookies::SetCookie;
use crate::socket::Outbound;
use crate::trail::Trail;
use crate::watch::Withheld;
use crate::{Client, Network, Result, replay, runtime};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use tabscope_protocol::limits::{CREDIT_BYTES, PAYLOAD_BYTES, PENDING_REQUESTS, SOCKETS, WHOLE_RESPONSE_BYTES};
use tabscope_protocol::messages::BrowserToRenderer as Message;
use tabscope_protocol::net::{Request, SocketData};
use tabscope_protocol::{Bytes, Id, RequestId, trace};
use tabscope_words::{Language, say};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::AbortHandle;

/// Requests of one tab that have a socket or a file open. The others wait their turn.
const CONNECTIONS: usize = 64;
/// What may wait to be written to a child that does not read.
const OUTBOX_BYTES: usize = 4 << 20;
/// What a child's requests and WebSocket messages may hold until a server takes them.
const UPLOAD_BYTES: usize = PAYLOAD_BYTES + (32 << 20);

struct Transfer {
    task: AbortHandle,
    trail: Trail,
    credit: Arc<Semaphore>,
    socket: Option<mpsc::UnboundedSender<Outbound>>,
}

/// What waits until the child takes a response.
#[derive(Default)]
struct Untaken {
    cookies: Vec<SetCookie>,
    reports: Option<Withheld>,
}

/// Held until a message has been written to the child.
pub type Room = OwnedSemaphorePermit;

/// Takes a message for the child, and its cause. It must not block.
type Post = Box<dyn Fn(Message, Id, Option<Room>) + Send + Sync>;

/// What is wrong with a request that a correct child would never send.
pub type Misuse = String;

pub struct Transfers {
    pub(crate) network: Arc<Network>,
    pub(crate) language: Language,
    post: Post,
    open: Mutex<FxHashMap<RequestId, Transfer>>,
    /// A steered request is here from its start, because the child may give it up before the response comes.
    untaken: Mutex<FxHashMap<RequestId, Untaken>>,
    connections: Arc<Semaphore>,
    pub(crate) sockets: Arc<Semaphore>,
    outbox: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

/// The way from one transfer's task to its child.
pub(crate) struct Downlink {
    pub transfers: Arc<Transfers>,
    pub id: RequestId,
    trail: Trail,
    credit: Arc<Semaphore>,
}

impl Downlink {
    /// Waits until flow control allows that many bytes. A message larger than the whole window waits for all of it.
    pub async fn wait_for_credit(&self, bytes: usize) {
        if let Ok(permits) = self.credit.acquire_many(bytes.min(CREDIT_BYTES) as u32).await {
            permits.forget();
        }
    }

    pub async fn send(&self, message: Message, bytes: usize) {
        let room = self.transfers.outbox.clone().acquire_many_owned((bytes + 512).min(OUTBOX_BYTES) as u32).await.ok();
        (self.transfers.post)(message, self.trail.get(), room);
    }

    /// The id is free again before the child hears of the end.
    pub async fn send_last(&self, message: Message, bytes: usize) {
        self.transfers.open.lock().remove(&self.id);
        self.send(message, bytes).await;
    }
}

impl Transfers {
    /// Failures are told to the child in `language`.
    pub fn new(network: Arc<Network>, language: Language, post: Post) -> Arc<Transfers> {
        let [connections, sockets, outbox, uploads] =
            [CONNECTIONS, SOCKETS, OUTBOX_BYTES, UPLOAD_BYTES].map(|permits| Arc::new(Semaphore::new(permits)));
        Arc::new(Transfers {
            network,
            language,
            post,
            open: Mutex::default(),
            untaken: Mutex::default(),
            connections,
            sockets,
            outbox,
            uploads,
        })
    }

    pub(crate) fn start<F: Future<Output = ()> + Send + 'static>(
        self: &Arc<Self>,
        id: RequestId,
        socket: Option<mpsc::UnboundedSender<Outbound>>,
        work: impl FnOnce(Downlink) -> F,
    ) -> std::result::Result<(), Misuse> {
        let mut open = self.open.lock();
        if open.contains_key(&id) {
            return Err("a request's id is used twice".into());
        }
        // An honest child stops at the limit; its workers' sockets come on top.
        if open.len() >= 2 * PENDING_REQUESTS {
            return Err(format!("far more than {PENDING_REQUESTS} requests"));
        }
        let (credit, trail) = (Arc::new(Semaphore::new(CREDIT_BYTES)), Trail::begin());
        match runtime() {
            Ok(runtime) => {
                let downlink = Downlink { transfers: self.clone(), id, trail: trail.clone(), credit: credit.clone() };
                let task = runtime.spawn(trail.clone().follow(work(downlink)));
                open.insert(id, Transfer { task: task.abort_handle(), trail, credit, socket });
            }
            Err(why) => (self.post)(Message::RequestFailed(id, why.text(self.language)), trail.get(), None),
        }
        Ok(())
    }

    pub fn start_request(
        self: &Arc<Self>,
        client: Client,
        id: RequestId,
        request: Request,
    ) -> std::result::Result<(), Misuse> {
        let header_bytes: usize = request.headers.iter().map(|(name, value)| name.len() + value.len() + 64).sum();
        let room = self.reserve_upload(
            request.url.as_str().len() + header_bytes + request.body.as_ref().map_or(0, |body| body.0.len()),
        );
        let holds_cookies = request.is_steered && self.network.turn.is_some();
        // A child that takes nothing must not fill this process.
        if request.is_steered && room.is_ok() && self.untaken.lock().len() < 2 * PENDING_REQUESTS {
            self.untaken.lock().insert(id, Untaken::default());
        }
        let waiter = self.network.tunnel_to(&request.url).filter(|_| request.blocks).map(|tunnel| tunnel.add_waiter());
        let fetching = room.map(|room| (room, replay::fetch(self.network.clone(), client, request)));
        self.start(id, None, |downlink| async move {
            let respond = async {
                let (room, fetching) = fetching?;
                let _connection = downlink.transfers.connections.acquire().await;
                let fetched = fetching.await.inspect_err(|_| downlink.transfers.note_taken(id))?;
                drop(room);
                let cookies = if holds_cookies { fetched.cookies } else { Vec::new() };
                if downlink.transfers.keep_until_taken(id, Untaken { cookies, reports: fetched.withheld }) {
                    downlink.send(Message::AwaitsTaking(id), 0).await;
                }
                downlink.send(Message::ResponseHead(id, Box::new(fetched.head)), 0).await;
                let Some(waiter) = waiter else { return stream(&downlink, fetched.body).await };
                // The server's timers run while it is awaited, so flow control must not decide for how long that is.
                let body = fetched.body.read_all(WHOLE_RESPONSE_BYTES).await?;
                drop(waiter);
                stream(&downlink, Source::Whole(body).into()).await
            };
            if let Err(why) = respond.await {
                downlink.send_last(Message::RequestFailed(id, why.text(downlink.transfers.language)), 0).await;
            }
        })
    }

    /// False if there is nothing to keep, or no one to take it.
    fn keep_until_taken(&self, id: RequestId, kept: Untaken) -> bool {
        let mut untaken = self.untaken.lock();
        let waits = untaken.remove(&id).is_some() && (!kept.cookies.is_empty() || kept.reports.is_some());
        untaken.extend(waits.then_some((id, kept)));
        waits
    }

    pub fn note_taken(&self, id: RequestId) {
        self.untaken.lock().remove(&id).iter().for_each(|taken| self.network.cookies.set_all(&taken.cookies));
    }

    pub fn credit(&self, id: RequestId, bytes: usize) {
        if let Some(Transfer { credit, .. }) = self.open.lock().get(&id) {
            credit.add_permits(bytes.min(CREDIT_BYTES.saturating_sub(credit.available_permits())));
        }
    }

    pub fn abort(&self, id: RequestId) {
        self.untaken.lock().remove(&id);
        self.open.lock().remove(&id).into_iter().for_each(|transfer| transfer.task.abort());
    }

    pub fn abort_all(&self) {
        self.untaken.lock().clear();
        self.open.lock().drain().for_each(|(_, transfer)| transfer.task.abort());
    }

    fn reserve_upload(&self, bytes: usize) -> Result<Room> {
        let room = self.uploads.clone().try_acquire_many_owned((bytes + 256) as u32);
        room.map_err(|_| say!("network.upload-limit", mb = UPLOAD_BYTES >> 20))
    }

    fn tell_socket(&self, id: RequestId, outbound: Outbound, is_last: bool) {
        if let Some(transfer) = self.open.lock().get_mut(&id) {
            transfer.trail.set(trace::cause());
            transfer.socket.iter().zip([outbound]).for_each(|(socket, outbound)| drop(socket.send(outbound)));
            transfer.socket.take_if(|_| is_last);
        }
    }

    pub fn send_to_socket(&self, id: RequestId, data: SocketData) {
        match self.reserve_upload(data.size()) {
            Ok(room) => self.tell_socket(id, Outbound::Data(data, room), false),
            Err(why) => self.tell_socket(id, Outbound::Fail(why), true),
        }
    }

    pub fn close_socket(&self, id: RequestId, code: Option<u16>, reason: String) {
        self.tell_socket(id, Outbound::Close(code, reason), true);
    }
}

async fn stream(downlink: &Downlink, mut body: Body) -> Result<()> {
    loop {
        let (mut bytes, is_last) = body.read().await?;
        let last_piece = bytes.split_off(bytes.len().saturating_sub(1) / CREDIT_BYTES * CREDIT_BYTES);
        for piece in bytes.chunks(CREDIT_BYTES) {
            downlink.wait_for_credit(piece.len()).await;
            downlink
                .send(
                    Message::ResponseBody { request: downlink.id, bytes: Bytes(piece.into()), is_last: false },
                    piece.len(),
                )
                .await;
        }
        let length = last_piece.len();
        downlink.wait_for_credit(length).await;
        let message = Message::ResponseBody { request: downlink.id, bytes: Bytes(last_piece), is_last };
        if is_last {
            downlink.send_last(message, length).await;
            return Ok(());
        }
        downlink.send(message, length).await;
    }
}
