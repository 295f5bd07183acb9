//! One connection. Sending never waits, so a client that stalls holds up no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The longest message, and the most that a client may leave unread before it is dropped.
pub const MESSAGE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClientId(u32);

pub struct Outgoing {
    pub text: String,
    _room: OwnedSemaphorePermit,
}

pub struct Client {
    pub id: ClientId,
    outbox: UnboundedSender<Outgoing>,
    room: Arc<Semaphore>,
}

impl Client {
    pub fn new() -> (Client, UnboundedReceiver<Outgoing>) {
        static LAST: AtomicU32 = AtomicU32::new(0);
        let (outbox, messages) = unbounded_channel();
        let room = Arc::new(Semaphore::new(MESSAGE_BYTES));
        (Client { id: ClientId(LAST.fetch_add(1, Relaxed)), outbox, room }, messages)
    }

    pub fn send(&self, text: String) {
        match self.room.clone().try_acquire_many_owned(text.len().min(MESSAGE_BYTES) as u32) {
            Ok(_room) => _ = self.outbox.send(Outgoing { text, _room }),
            Err(_) => self.room.close(),
        }
    }

    /// Whether it has left too much unread.
    pub fn has_stalled(&self) -> bool {
        self.room.is_closed()
    }

    pub fn is_flushed(&self) -> bool {
        self.room.available_permits() == MESSAGE_BYTES
    }

    /// Until all that it was sent has been written.
    pub async fn flush(&self) {
        self.room.acquire_many(MESSAGE_BYTES as u32).await.ok();
    }
}
