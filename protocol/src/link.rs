//! The connection between the browser process and one child: a socket pair that the child inherits.
//!
//! A message is its length in four bytes, and then bincode of its id, its document and itself.

use crate::limits::MESSAGE_BYTES;
use crate::messages::Message;
use crate::trace::{self, Record};
use crate::{DocumentId, Id, codec, os};
use parking_lot::Mutex;
use std::io::{self, BufReader, Read, Write};
use std::marker::PhantomData;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

/// Blocks while the other side does not read.
pub struct Sender<M>(Mutex<Socket>, PhantomData<fn(M)>);

pub struct Receiver<M>(BufReader<Socket>, PhantomData<fn() -> M>);

/// Both directions share one descriptor.
struct Socket(Arc<UnixStream>);

impl Read for Socket {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(bytes)
    }
}

#[derive(Debug, PartialEq)]
pub enum ReceiveError {
    Closed,
    Malformed(String),
}

pub fn over<S, R>(socket: UnixStream) -> (Sender<S>, Receiver<R>) {
    let socket = Arc::new(socket);
    (Sender(Mutex::new(Socket(socket.clone())), PhantomData), Receiver(BufReader::new(Socket(socket)), PhantomData))
}

impl<M: Message> Sender<M> {
    /// A message with no document concerns the whole process.
    pub fn send(&self, document: Option<DocumentId>, message: &M, cause: Id) -> io::Result<()> {
        let (id, start) = (Id::next(), os::now());
        let bytes = codec::encode(&(id, document, message));
        // Recorded first, so that no trace has a receipt without its send.
        record(message, id, Some(cause), bytes.len(), start);
        self.send_bytes(bytes)
    }

    pub fn send_bytes(&self, mut bytes: Vec<u8>) -> io::Result<()> {
        let length = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        bytes.splice(..0, length.to_le_bytes());
        (&*self.0.lock().0).write_all(&bytes)
    }
}

impl<M: Message> Receiver<M> {
    /// The message also becomes this thread's current cause.
    pub fn receive(&mut self) -> Result<(Option<DocumentId>, M), ReceiveError> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).map_err(|_| ReceiveError::Closed)?;
        let length = u32::from_le_bytes(length) as usize;
        if length > MESSAGE_BYTES {
            return Err(ReceiveError::Malformed(format!("it is larger than {} MB", MESSAGE_BYTES >> 20)));
        }
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).map_err(|_| ReceiveError::Closed)?;
        let start = os::now();
        let (id, document, message) = codec::decode(&bytes).map_err(ReceiveError::Malformed)?;
        record(&message, id, None, length, start);
        trace::set_cause(id);
        Ok((document, message))
    }
}

fn record(message: &impl Message, id: Id, sent_because: Option<Id>, size: usize, start: u64) {
    if trace::is_recording() {
        let (name, variant, summary) = (message.name(), message.variant(), &message.summary());
        trace::record(Record::Message { id, sent_because, name, variant, summary, size, start });
    }
}
