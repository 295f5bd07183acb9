//! TCP handles. They never block: the poll phase asks each one that is ready for its next event.

use crate::failure::{describe, or_failure};
use crate::phases::{close, pending};
use crate::state::{Guarded, the_loop};
use crate::{http, os, own_requests};
use mio::net::{TcpListener, TcpStream};
use nix::sys::socket::{setsockopt, sockopt};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::messages::Finding;
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Id, trace};
use tabscope_runtime::engine::{Binary, Handle, Js, List, Natives, Text, Value, call, null, to_js, undefined};
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::findings;

const READ_BYTES: usize = 64 << 10;

/// A callback, and the task and place that asked for it.
#[derive(Clone)]
struct Interest {
    callback: Value,
    cause: Id,
    origin: Option<Arc<Event>>,
}

enum Endpoint {
    Listener(TcpListener),
    Stream(TcpStream),
}

struct Socket {
    endpoint: Endpoint,
    port: u16,
    /// Its peer, unless that is this very script.
    other_program: Option<SocketAddr>,
    referenced: bool,
    readable: bool,
    writable: bool,
    /// For connections or for data.
    reading: Option<Interest>,
    connecting: Option<Interest>,
    writes: VecDeque<(Vec<u8>, Interest)>,
    /// A shutdown that waits for the writes.
    shutdown: Option<Value>,
    /// When it last asked something of its peer that has not been answered.
    asked: Option<Instant>,
    /// Connections or pieces of data so far.
    receipts: u32,
}

#[derive(Default)]
pub struct Sockets {
    by_handle: Guarded<BTreeMap<Id, Socket>>,
    /// Those for which the poll phase has something to do.
    ready: Guarded<BTreeSet<Id>>,
    /// The ports that the script has connected to itself from.
    own_clients: Guarded<BTreeSet<u16>>,
}

fn interest(kind: Kind, callback: Value) -> Interest {
    Interest { callback, cause: trace::cause(), origin: Plan::origin(kind) }
}

impl Socket {
    fn has_event(&self) -> bool {
        let has_request = self.connecting.is_some() || !self.writes.is_empty();
        (self.readable && self.reading.is_some() && self.connecting.is_none()) || (self.writable && has_request)
    }

    fn stream(&mut self) -> io::Result<&mut TcpStream> {
        if let Endpoint::Stream(stream) = &mut self.endpoint { Ok(stream) } else { Err(nix::Error::ENOTCONN.into()) }
    }

    fn address(&self, peer: bool) -> Option<SocketAddr> {
        match &self.endpoint {
            Endpoint::Listener(listener) => listener.local_addr().ok().filter(|_| !peer),
            Endpoint::Stream(stream) => if peer { stream.peer_addr() } else { stream.local_addr() }.ok(),
        }
    }

    /// True once all of the bytes have gone.
    fn send(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        self.asked = Some(Instant::now());
        own_requests::note_answered(self.port);
        while !bytes.is_empty() {
            match self.stream()?.write(bytes) {
                Ok(written) => drop(bytes.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.writable = false;
                    return Ok(false);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(true)
    }

    fn shut_down_when_written(&mut self) {
        if let Some(callback) = self.shutdown.take_if(|_| self.writes.is_empty() && self.connecting.is_none()) {
            let outcome = or_failure(self.stream().and_then(|stream| stream.shutdown(Shutdown::Write)));
            pending::queue(Kind::TcpShutdown, callback, outcome.unwrap_or_else(|_| undefined()));
        }
    }

    /// The result of a connection or of a write.
    fn finish_request(&mut self) -> Option<(Kind, Interest, Js<Value>)> {
        let finished = if let Some(interest) = self.connecting.take() {
            (Kind::TcpConnect, interest, self.stream().and_then(|stream| stream.take_error()?.map_or(Ok(()), Err)))
        } else {
            let (mut bytes, interest) = self.writes.pop_front()?;
            match self.send(&mut bytes) {
                Ok(false) => {
                    self.writes.push_front((bytes, interest));
                    return None;
                }
                result => (Kind::TcpWrite, interest, result.map(drop)),
            }
        };
        self.shut_down_when_written();
        Some((finished.0, finished.1, or_failure(finished.2)))
    }

    fn receive(&mut self) -> Option<(Kind, Interest, io::Result<Received>)> {
        let mut interest = self.reading.clone()?;
        let (kind, result) = match &mut self.endpoint {
            Endpoint::Listener(listener) => {
                (Kind::TcpConnection, listener.accept().map(|(stream, peer)| Received::Connection(stream, peer)))
            }
            Endpoint::Stream(stream) => {
                let mut bytes = vec![0; READ_BYTES];
                (Kind::TcpData, stream.read(&mut bytes).map(|length| Received::Data(bytes[..length].into())))
            }
        };
        let is_listener = matches!(self.endpoint, Endpoint::Listener(_));
        if result.as_ref().is_err_and(|error| is_listener || error.kind() == ErrorKind::WouldBlock) {
            self.readable = false;
            return None;
        }
        if let Ok(Received::Data(bytes)) = &result {
            // A request begins a connection, or follows an answer.
            own_requests::note_heard(self.port, bytes.len(), self.receipts == 0 || self.asked.is_some());
        }
        (self.asked, self.receipts) = (None, self.receipts + 1);
        // They all have one origin, and a schedule must tell them apart.
        if let Some(origin) = interest.origin.as_mut() {
            Arc::make_mut(origin).name = origin.name.child(&Label::from(kind).spelling(), self.receipts);
        }
        self.reading.take_if(|_| !is_listener && !matches!(&result, Ok(Received::Data(bytes)) if !bytes.is_empty()));
        Some((kind, interest, result))
    }
}

enum Received {
    Connection(TcpStream, SocketAddr),
    Data(Vec<u8>),
}

/// Changes a socket, and notes whether the poll phase has something to do for it.
fn with<T>(handle: Id, change: impl FnOnce(&mut Socket) -> T) -> Option<T> {
    the_loop().sockets.by_handle.change(|sockets| {
        let socket = sockets.get_mut(&handle)?;
        let result = change(socket);
        the_loop()
            .sockets
            .ready
            .change(|ready| if socket.has_event() { ready.insert(handle) } else { ready.remove(&handle) });
        Some(result)
    })
}

fn add(
    mut endpoint: Endpoint,
    other_program: Option<SocketAddr>,
    reading: Option<Interest>,
    connecting: Option<Interest>,
) -> io::Result<Handle> {
    other_program.into_iter().for_each(|address| findings::leave_out(LeftOut::Socket(address.to_string())));
    let handle = Id::next();
    match &mut endpoint {
        Endpoint::Listener(listener) => the_loop().poll.register(listener, handle)?,
        Endpoint::Stream(stream) => the_loop().poll.register(stream, handle)?,
    }
    let (asked, writes) = (connecting.as_ref().map(|_| Instant::now()), VecDeque::new());
    let mut socket = Socket {
        endpoint,
        port: 0,
        other_program,
        referenced: true,
        readable: false,
        writable: false,
        reading,
        connecting,
        writes,
        shutdown: None,
        asked,
        receipts: 0,
    };
    socket.port = socket.address(false).map_or(0, |address| address.port());
    the_loop().sockets.by_handle.change(|sockets| sockets.insert(handle, socket));
    Ok(Handle(handle))
}

fn accept(stream: TcpStream, peer: SocketAddr) -> io::Result<Handle> {
    let is_own = the_loop().sockets.own_clients.change(|ports| ports.remove(&peer.port()))
        || own_requests::went_to(stream.local_addr()?.port());
    add(Endpoint::Stream(stream), (!is_own).then_some(peer), None, None)
}

fn connect(address: SocketAddr, callback: Value) -> io::Result<Handle> {
    let (stream, is_own) = (TcpStream::connect(address)?, listens_at(address));
    let own_port = stream.local_addr().ok().filter(|_| is_own).map(|own| own.port());
    the_loop().sockets.own_clients.change(|ports| ports.extend(own_port));
    add(Endpoint::Stream(stream), (!is_own).then_some(address), None, Some(interest(Kind::Connect, callback)))
}

pub fn note_readiness(event: &mio::event::Event) {
    with(Id(event.token().0 as u64), |socket| {
        socket.readable |= event.is_readable() || event.is_read_closed() || event.is_error();
        socket.writable |= event.is_writable() || event.is_write_closed() || event.is_error();
    });
}

pub fn has_ready() -> bool {
    !the_loop().sockets.ready.read(BTreeSet::is_empty)
}

pub fn ready_handles() -> Vec<Id> {
    the_loop().sockets.ready.read(|ready| ready.iter().copied().collect())
}

/// Makes the socket's next system call, and gives the task that tells the script of it.
pub fn next_event(handle: Id) -> Option<(Plan, impl FnOnce() -> Js<()> + use<>)> {
    let request = || with(handle, |socket| socket.writable.then(|| socket.finish_request())?)?;
    let data = || {
        let (kind, interest, received) =
            with(handle, |socket| (socket.readable && socket.connecting.is_none()).then(|| socket.receive())?)??;
        let argument = match received {
            Ok(Received::Connection(stream, peer)) => to_js(accept(stream, peer).ok()?),
            Ok(Received::Data(bytes)) if bytes.is_empty() => Ok(null()),
            Ok(Received::Data(bytes)) => to_js(Binary(bytes)),
            Err(error) => describe(&error),
        };
        Some((kind, interest, argument))
    };
    let (kind, Interest { callback, cause, origin }, argument) = request().or_else(data)?;
    let outer = trace::set_cause(cause);
    let plan = Plan::on_behalf_of(origin, Source::Io, kind);
    trace::set_cause(outer);
    let is_open = move || the_loop().sockets.by_handle.read(|sockets| sockets.contains_key(&handle));
    Some((plan, move || if is_open() { call(&callback, &undefined(), &[argument?]).map(drop) } else { Ok(()) }))
}

pub fn is_listener(handle: Id) -> bool {
    with(handle, |socket| matches!(socket.endpoint, Endpoint::Listener(_))) == Some(true)
}

pub fn is_active() -> bool {
    let is_active = |socket: &Socket| {
        (socket.referenced && socket.reading.is_some()) || socket.connecting.is_some() || !socket.writes.is_empty()
    };
    the_loop().sockets.by_handle.read(|sockets| sockets.values().any(is_active))
}

fn any_socket(is_such: impl Fn(&Socket) -> bool) -> bool {
    the_loop().sockets.by_handle.read(|sockets| sockets.values().any(is_such))
}

/// Whether its answer is less than `limit` overdue. Virtual time waits for it.
pub fn awaits_another_program(limit: Duration) -> bool {
    any_socket(|socket| socket.other_program.is_some() && socket.asked.is_some_and(|asked| asked.elapsed() < limit))
}

pub fn is_connected_to_another_program() -> bool {
    any_socket(|socket| socket.other_program.is_some())
}

pub fn listens_at(address: SocketAddr) -> bool {
    let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
    let reaches = |bound: SocketAddr| bound.ip() == address.ip() || (bound.ip().is_unspecified() && is_local);
    any_socket(|socket| {
        socket.port == address.port()
            && matches!(socket.endpoint, Endpoint::Listener(_))
            && socket.address(false).is_some_and(reaches)
    })
}

pub fn set_referenced(handle: Id, referenced: bool) {
    with(handle, |socket| socket.referenced = referenced);
}

fn socket_address(host: &str, port: u16) -> io::Result<SocketAddr> {
    Ok(SocketAddr::new(host.parse::<IpAddr>().map_err(|_| ErrorKind::InvalidInput)?, port))
}

fn write(Handle(handle): Handle, Binary(mut bytes): Binary, callback: Value) -> Js<Value> {
    if let Some(address) = with(handle, |socket| socket.other_program).flatten().filter(|_| !http::only_reads(&bytes)) {
        findings::before_effect(|| Effect::Send(address.to_string()));
    }
    let try_now = |socket: &mut Socket| {
        if socket.writes.is_empty() && socket.connecting.is_none() { socket.send(&mut bytes) } else { Ok(false) }
    };
    let sent = with(handle, try_now).unwrap_or_else(|| Err(nix::Error::EBADF.into()));
    if let Ok(false) = sent {
        let interest = interest(Kind::TcpWrite, callback);
        with(handle, |socket| socket.writes.push_back((bytes, interest)));
    }
    or_failure(sent)
}

fn close_handle(Handle(handle): Handle, callback: Value) -> Js<()> {
    close::queue(Kind::TcpClose, callback, Vec::new());
    the_loop().sockets.ready.change(|ready| ready.remove(&handle));
    let closed = the_loop().sockets.by_handle.change(|sockets| sockets.remove(&handle));
    // The close phase runs its callbacks in reverse order.
    for (_, write) in closed.into_iter().flat_map(|socket| socket.writes).rev() {
        close::queue(Kind::TcpWrite, write.callback, vec![describe(&nix::Error::ECANCELED.into())?]);
    }
    Ok(())
}

pub fn install(natives: &Natives) {
    natives.add("listen", |Text(host), port: u16, on_connection| {
        findings::note(Finding::Listens);
        let listener = socket_address(&host, port).and_then(TcpListener::bind);
        or_failure(listener.and_then(|listener| {
            add(Endpoint::Listener(listener), None, Some(interest(Kind::Listen, on_connection)), None)
        }))
    });
    natives.add("connect", |Text(host), port: u16, callback: Value| {
        match socket_address(&host, port).and_then(|address| connect(address, callback.clone())) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => {
                pending::queue(Kind::TcpConnect, callback, describe(&error)?);
                to_js(Handle(Id::next()))
            }
            handle => or_failure(handle),
        }
    });
    natives.add("startReading", |Handle(handle), on_data| {
        let reading = interest(Kind::Read, on_data);
        with(handle, |socket| socket.reading = Some(reading))
    });
    natives.add("stopReading", |Handle(handle)| with(handle, |socket| socket.reading = None));
    natives.add("write", write);
    natives.add("shutdown", |Handle(handle), callback| {
        with(handle, |socket| {
            socket.shutdown = Some(callback);
            socket.shut_down_when_written();
        })
    });
    natives.add("close", close_handle);
    natives.add("address", |Handle(handle), peer: bool| {
        with(handle, |socket| socket.address(peer))?.map(|address| List((address.ip().to_string(), address.port())))
    });
    // As in Node, an option that cannot be set is ignored.
    let set_option = |handle, set: &dyn Fn(&TcpStream) -> bool| {
        _ = with(handle, |socket| socket.stream().is_ok_and(|stream| set(stream)))
    };
    natives.add("setNoDelay", move |Handle(handle), on: bool| {
        set_option(handle, &|stream| stream.set_nodelay(on).is_ok())
    });
    natives.add("setKeepAlive", move |Handle(handle), on: bool, delay: u32| {
        set_option(handle, &|stream| os::set_keep_alive(stream, on, delay).is_ok())
    });
    natives.add("resetOnClose", move |Handle(handle)| {
        set_option(handle, &|stream| {
            setsockopt(stream, sockopt::Linger, &libc::linger { l_onoff: 1, l_linger: 0 }).is_ok()
        });
    });
}
