//! The connection between the browser process and one child.
//!
//! A message is bincode, cut into frames that each fit one packet of ipc-channel: larger packets
//! would cost a descriptor each. A frame's last byte says whether more follow.

use crate::limits::MESSAGE_BYTES;
use crate::trace::{self, Record};
use crate::{Id, codec, os, text};
use ipc_channel::ipc::{self, IpcBytesReceiver, IpcBytesSender, IpcOneShotServer, IpcSender};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Debug;
use std::io;
use std::marker::PhantomData;

const FRAME_BYTES: usize = 64 << 10;
const LAST: u8 = 0;
const MORE: u8 = 1;

type Ends = (IpcBytesSender, IpcBytesReceiver);

/// Blocks while the other side does not read.
pub struct Sender<M>(Mutex<IpcBytesSender>, PhantomData<fn(M)>);
pub struct Receiver<M>(IpcBytesReceiver, PhantomData<fn() -> M>);

#[derive(Debug, PartialEq)]
pub enum ReceiveError {
    Closed,
    Malformed(String),
}

/// Where the browser process waits for a child to call.
pub struct Listener(IpcOneShotServer<Option<Ends>>);

impl Listener {
    pub fn new() -> io::Result<(Listener, String)> {
        IpcOneShotServer::new().map(|(server, address)| (Listener(server), address))
    }

    pub fn accept<S, R>(self) -> io::Result<(Sender<S>, Receiver<R>)> {
        let (_, ends) = self.0.accept().map_err(io::Error::other)?;
        ends.map(wrap).ok_or_else(|| io::Error::other("it ended before it connected"))
    }

    /// Ends an `accept` whose child has died.
    pub fn release(address: &str) {
        if let Ok(sender) = IpcSender::<Option<Ends>>::connect(address.into()) {
            sender.send(None).ok();
        }
    }
}

pub fn connect<S, R>(address: &str) -> io::Result<(Sender<S>, Receiver<R>)> {
    let (up_sender, up_receiver) = ipc::bytes_channel()?;
    let (down_sender, down_receiver) = ipc::bytes_channel()?;
    let bootstrap = IpcSender::<Option<Ends>>::connect(address.into())?;
    bootstrap.send(Some((down_sender, up_receiver))).map_err(io::Error::other)?;
    Ok(wrap((up_sender, down_receiver)))
}

fn wrap<S, R>((sender, receiver): Ends) -> (Sender<S>, Receiver<R>) {
    (Sender(Mutex::new(sender), PhantomData), Receiver(receiver, PhantomData))
}

impl<M: Serialize + Debug> Sender<M> {
    pub fn send(&self, message: &M, cause: Id) -> io::Result<()> {
        let (id, start) = (Id::next(), os::now());
        let bytes = codec::encode(&(id, message));
        // Recorded first, so that no trace has a receipt without its send.
        record(message, id, Some(cause), bytes.len(), start);
        self.send_bytes(bytes)
    }

    pub fn send_bytes(&self, mut bytes: Vec<u8>) -> io::Result<()> {
        let sender = self.0.lock();
        if bytes.len() <= FRAME_BYTES {
            bytes.push(LAST);
            return sender.send(&bytes);
        }
        let mut frames = bytes.chunks(FRAME_BYTES).peekable();
        while let Some(frame) = frames.next() {
            let mark = if frames.peek().is_some() { MORE } else { LAST };
            sender.send(&[frame, &[mark]].concat())?;
        }
        Ok(())
    }
}

impl<M: DeserializeOwned + Debug> Receiver<M> {
    /// The message also becomes this thread's current cause.
    pub fn receive(&self) -> Result<M, ReceiveError> {
        let malformed = |why: &str| Err(ReceiveError::Malformed(why.into()));
        let mut bytes = Vec::new();
        loop {
            let mut frame = self.0.recv().map_err(|_| ReceiveError::Closed)?;
            let mark = frame.pop();
            if bytes.len() + frame.len() > MESSAGE_BYTES {
                return malformed(&format!("it is larger than {} MB", MESSAGE_BYTES >> 20));
            }
            if bytes.is_empty() {
                bytes = frame
            } else {
                bytes.append(&mut frame)
            }
            match mark {
                Some(LAST) => break,
                Some(MORE) => {}
                _ => return malformed("a frame has no end mark"),
            }
        }
        let start = os::now();
        let (id, message) = codec::decode::<(Id, M)>(&bytes).map_err(ReceiveError::Malformed)?;
        record(&message, id, None, bytes.len(), start);
        trace::set_cause(id);
        Ok(message)
    }
}

fn record(message: &impl Debug, id: Id, sent_because: Option<Id>, size: usize, start: u64) {
    if trace::is_recording() {
        let (name, summary) = &text::describe(message);
        trace::record(Record::Message { id, sent_because, name, summary, size, start });
    }
}
