//! One child's requests in flight. A body flows only as far as the child has given credit, and each
//! child has its own share of sockets and memory, so a flood slows no one else.

use super::socket::Outbound;
use super::{replay, runtime};
use crate::tabs::{Browser, Child};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use tabscope_protocol::limits::{CREDIT_BYTES, PAYLOAD_BYTES, PENDING_REQUESTS, SOCKETS};
use tabscope_protocol::messages::BrowserToRenderer as Message;
use tabscope_protocol::net::{Request, SocketData};
use tabscope_protocol::{Bytes, Id, trace};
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
    credit: Arc<Semaphore>,
    socket: Option<mpsc::UnboundedSender<Outbound>>,
}

pub struct Transfers {
    open: Mutex<FxHashMap<Id, Transfer>>,
    connections: Arc<Semaphore>,
    pub(super) sockets: Arc<Semaphore>,
    outbox: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

impl Default for Transfers {
    fn default() -> Transfers {
        let [connections, sockets, outbox, uploads] =
            [CONNECTIONS, SOCKETS, OUTBOX_BYTES, UPLOAD_BYTES].map(|permits| Arc::new(Semaphore::new(permits)));
        Transfers { open: Mutex::default(), connections, sockets, outbox, uploads }
    }
}

/// The way from one transfer's task to its child.
pub(super) struct Downlink {
    pub child: Arc<Child>,
    pub id: Id,
    cause: Id,
    credit: Arc<Semaphore>,
}

impl Downlink {
    /// Waits for credit. A message larger than all credit needs all, and is paid back in full.
    pub async fn pay(&self, bytes: usize) {
        if let Ok(permits) = self.credit.acquire_many(bytes.min(CREDIT_BYTES) as u32).await {
            permits.forget();
        }
    }

    pub async fn send(&self, message: Message, bytes: usize) {
        let room =
            self.child.transfers.outbox.clone().acquire_many_owned((bytes + 512).min(OUTBOX_BYTES) as u32).await.ok();
        self.child.post(Some((message, self.cause, room)));
    }

    /// The id is free again before the child hears of the end.
    pub async fn send_last(&self, message: Message, bytes: usize) {
        self.child.transfers.open.lock().remove(&self.id);
        self.send(message, bytes).await;
    }
}

impl Transfers {
    pub(super) fn start<F>(
        child: &Arc<Child>,
        id: Id,
        socket: Option<mpsc::UnboundedSender<Outbound>>,
        work: impl FnOnce(Downlink) -> F,
    ) -> Result<(), String>
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let mut open = child.transfers.open.lock();
        if open.contains_key(&id) {
            return Err("a request's id is used twice".into());
        }
        // An honest child stops at the limit; its workers' sockets come on top.
        if open.len() >= 2 * PENDING_REQUESTS {
            return Err(format!("far more than {PENDING_REQUESTS} requests"));
        }
        let credit = Arc::new(Semaphore::new(CREDIT_BYTES));
        match runtime() {
            Ok(runtime) => {
                let task = runtime.spawn(work(Downlink {
                    child: child.clone(),
                    id,
                    cause: trace::cause(),
                    credit: credit.clone(),
                }));
                open.insert(id, Transfer { task: task.abort_handle(), credit, socket });
            }
            Err(why) => child.send(Message::RequestFailed(id, why)),
        }
        Ok(())
    }

    pub fn credit(&self, id: Id, bytes: usize) {
        if let Some(Transfer { credit, .. }) = self.open.lock().get(&id) {
            credit.add_permits(bytes.min(CREDIT_BYTES.saturating_sub(credit.available_permits())));
        }
    }

    pub fn abort(&self, id: Id) {
        self.open.lock().remove(&id).into_iter().for_each(|transfer| transfer.task.abort());
    }

    pub fn abort_all(&self) {
        self.open.lock().drain().for_each(|(_, transfer)| transfer.task.abort());
    }

    fn reserve_upload(&self, bytes: usize) -> Result<OwnedSemaphorePermit, String> {
        let room = self.uploads.clone().try_acquire_many_owned((bytes + 256) as u32);
        room.map_err(|_| format!("a tab may have {} MB waiting to be sent", UPLOAD_BYTES >> 20))
    }

    fn tell_socket(&self, id: Id, outbound: Outbound, is_last: bool) {
        if let Some(transfer) = self.open.lock().get_mut(&id) {
            transfer.socket.iter().zip([outbound]).for_each(|(socket, outbound)| drop(socket.send(outbound)));
            transfer.socket.take_if(|_| is_last);
        }
    }

    pub fn send_to_socket(&self, id: Id, data: SocketData) {
        match self.reserve_upload(data.size()) {
            Ok(room) => self.tell_socket(id, Outbound::Data(data, room), false),
            Err(why) => self.tell_socket(id, Outbound::Fail(why), true),
        }
    }

    pub fn close_socket(&self, id: Id, code: Option<u16>, reason: String) {
        self.tell_socket(id, Outbound::Close(code, reason), true);
    }
}

pub fn start_request(child: &Arc<Child>, browser: Arc<Browser>, id: Id, request: Request) -> Result<(), String> {
    let client = child.assignment.get().ok_or("a request before it had a document")?.client.clone();
    let header_bytes: usize = request.headers.iter().map(|(name, value)| name.len() + value.len() + 64).sum();
    let room = child.transfers.reserve_upload(
        request.url.as_str().len() + header_bytes + request.body.as_ref().map_or(0, |body| body.0.len()),
    );
    let fetching = room.map(|room| (room, replay::fetch(browser, client, request)));
    Transfers::start(child, id, None, |downlink| async move {
        let respond = async {
            let (room, fetching) = fetching?;
            let _connection = downlink.child.transfers.connections.acquire().await;
            let (head, body) = fetching.await?;
            drop(room);
            downlink.send(Message::ResponseHead(id, Box::new(head)), 0).await;
            stream(&downlink, body).await
        };
        if let Err(why) = respond.await {
            downlink.send_last(Message::RequestFailed(id, why), 0).await;
        }
    })
}

async fn stream(downlink: &Downlink, mut body: super::fetch::Body) -> Result<(), String> {
    loop {
        let (mut bytes, is_last) = body.read().await?;
        let last_piece = bytes.split_off(bytes.len().saturating_sub(1) / CREDIT_BYTES * CREDIT_BYTES);
        for piece in bytes.chunks(CREDIT_BYTES) {
            downlink.pay(piece.len()).await;
            downlink.send(Message::ResponseBody(downlink.id, Bytes(piece.into()), false), piece.len()).await;
        }
        let length = last_piece.len();
        downlink.pay(length).await;
        let message = Message::ResponseBody(downlink.id, Bytes(last_piece), is_last);
        if is_last {
            downlink.send_last(message, length).await;
            return Ok(());
        }
        downlink.send(message, length).await;
    }
}
