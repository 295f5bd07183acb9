//! The server's end of the tunnel of `--server`. Each connection of a page becomes a real one from this process to
//! its own listener, and its bytes move only when the loop polls, so they arrive at the same moment in every run.
//!
//! The listener's real port is any free one. So runs can go on side by side, and beside the user's own copy of the
//! server. The script and the pages see the port that was asked for.

use crate::state::the_loop;
use mio::net::TcpStream;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr};
use std::sync::{Arc, OnceLock};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::net::Wire;
use tabscope_protocol::{Bytes, Id, RequestId, trace};
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser;
use tabscope_runtime::event_loop::Inbox;

const PIECE_BYTES: usize = 1 << 20;
/// The first port for a script that asks for any.
const FIRST_FREE_PORT: u16 = 49152;

/// What the reader thread has received, with the message that brought each.
static ARRIVED: Mutex<Vec<(RequestId, Wire, Id)>> = Mutex::new(Vec::new());
static INBOX: OnceLock<Arc<Inbox>> = OnceLock::new();

struct Visit {
    stream: TcpStream,
    port: u16,
    unsent: Vec<u8>,
    has_ended: bool,
    /// Until the script has read some of it.
    request: Option<String>,
    last_message: Id,
    last_writer: Id,
}

#[derive(Default)]
pub struct Visitors {
    /// Each listener's real address, by the port that it seems to have.
    listeners: BTreeMap<u16, SocketAddr>,
    visits: BTreeMap<RequestId, Visit>,
}

pub fn are_expected() -> bool {
    crate::script().plan.is_server && crate::workers::is_main_thread()
}

pub fn receive(id: RequestId, wire: Wire) {
    ARRIVED.lock().push((id, wire, trace::cause()));
    INBOX.get().into_iter().for_each(|inbox| inbox.wake());
}

pub fn note_listener(wanted: u16, real: SocketAddr) {
    INBOX.get_or_init(|| agent().inbox.clone());
    the_loop().visitors.change(|Visitors { listeners, .. }| {
        let port = if wanted == 0 { FIRST_FREE_PORT + listeners.len() as u16 } else { wanted };
        listeners.insert(port, real);
        browser::send(RendererToBrowser::Listening(port));
    });
}

pub fn real_port(port: u16) -> u16 {
    the_loop().visitors.read(|visitors| visitors.listeners.get(&port).map_or(port, SocketAddr::port))
}

pub fn seeming_port(port: u16) -> u16 {
    let find = |visitors: &Visitors| visitors.listeners.iter().find(|(_, real)| real.port() == port).map(|it| *it.0);
    the_loop().visitors.read(find).unwrap_or(port)
}

fn with_visit<T>(port: u16, change: impl FnOnce(&mut Visit) -> T) -> Option<T> {
    the_loop().visitors.change(|visitors| visitors.visits.values_mut().find(|visit| visit.port == port).map(change))
}

pub fn comes_from(port: u16) -> bool {
    with_visit(port, |_| ()).is_some()
}

/// For what the script has just read from that port: the message that brought it, and the request that it begins.
pub fn note_read(port: u16) -> Option<(Id, Option<String>)> {
    with_visit(port, |visit| (visit.last_message, visit.request.take()))
}

pub fn note_written(port: u16) {
    with_visit(port, |visit| visit.last_writer = trace::cause());
}

fn tell(id: RequestId, wire: Wire, cause: Id) {
    let outer = trace::set_cause(cause);
    browser::send(RendererToBrowser::Wire(id, wire));
    trace::set_cause(outer);
}

impl Visit {
    fn open(listener: Option<&SocketAddr>, request: String, message: Id) -> io::Result<Visit> {
        let stream = std::net::TcpStream::connect(listener.ok_or(ErrorKind::ConnectionRefused)?)?;
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        let (port, mut stream) = (stream.local_addr()?.port(), TcpStream::from_std(stream));
        the_loop().poll.register(&mut stream, Id::next())?;
        let (unsent, request) = (Vec::new(), Some(request));
        Ok(Visit { stream, port, unsent, has_ended: false, request, last_message: message, last_writer: message })
    }

    /// False once the server has closed it.
    fn exchange(&mut self, id: RequestId) -> bool {
        while let Some(written) = (!self.unsent.is_empty()).then(|| self.stream.write(&self.unsent).ok()).flatten() {
            self.unsent.drain(..written);
        }
        if self.unsent.is_empty() && std::mem::take(&mut self.has_ended) {
            self.stream.shutdown(Shutdown::Write).ok();
        }
        let mut bytes = Vec::new();
        let is_open = self.stream.read_to_end(&mut bytes).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        let pieces = bytes.chunks(PIECE_BYTES).map(|piece| Wire::Data(Bytes(piece.into())));
        pieces.chain((!is_open).then_some(Wire::End)).for_each(|wire| tell(id, wire, self.last_writer));
        is_open
    }
}

/// Gives the script's sockets what the pages have sent, and the pages what the script has written.
pub fn exchange() {
    if !are_expected() {
        return;
    }
    the_loop().visitors.change(|Visitors { listeners, visits }| {
        for (id, wire, message) in std::mem::take(&mut *ARRIVED.lock()) {
            match (wire, visits.get_mut(&id)) {
                (Wire::Open { port, request }, _) => match Visit::open(listeners.get(&port), request, message) {
                    Ok(visit) => _ = visits.insert(id, visit),
                    Err(_) => tell(id, Wire::End, message),
                },
                (Wire::Data(bytes), Some(visit)) => {
                    visit.unsent.extend(bytes.0);
                    visit.last_message = message;
                }
                (Wire::End, Some(visit)) => (visit.has_ended, visit.last_message) = (true, message),
                (_, None) => {}
            }
        }
        visits.retain(|id, visit| visit.exchange(*id));
    });
}
