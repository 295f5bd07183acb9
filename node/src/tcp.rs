//! TCP handles. They never block: the poll phase asks each one that is ready for its next event.

use crate::failure::{describe, or_failure};
use crate::phases::{close, pending, poll};
use crate::{os, own_requests};
use mio::net::{TcpListener, TcpStream};
use nix::sys::socket::{setsockopt, sockopt};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Id, trace};
use tabscope_runtime::engine::{Binary, Handle, Js, List, Natives, Text, Value, call, null, to_js, undefined};
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::seam;

const READ_BYTES: usize = 64 << 10;

/// A callback, and the task and place that asked for it.
#[derive(Clone)]
struct Interest {
    callback: Value,
    cause: Id,
    origin: Option<Arc<Event>>,
}

enum Kind {
    Listener(TcpListener),
    Stream(TcpStream),
}

struct Socket {
    kind: Kind,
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

thread_local! {
    static SOCKETS: RefCell<BTreeMap<Id, Socket>> = RefCell::default();
    static READY: RefCell<BTreeSet<Id>> = RefCell::default();
}

fn interest(label: &str, callback: Value) -> Interest {
    Interest { callback, cause: trace::cause(), origin: Plan::origin(label) }
}

impl Socket {
    fn has_event(&self) -> bool {
        let has_request = self.connecting.is_some() || !self.writes.is_empty();
        (self.readable && self.reading.is_some() && self.connecting.is_none()) || (self.writable && has_request)
    }

    fn stream(&mut self) -> io::Result<&mut TcpStream> {
        if let Kind::Stream(stream) = &mut self.kind { Ok(stream) } else { Err(nix::Error::ENOTCONN.into()) }
    }

    fn address(&self, peer: bool) -> Option<SocketAddr> {
        match &self.kind {
            Kind::Listener(listener) => listener.local_addr().ok().filter(|_| !peer),
            Kind::Stream(stream) => if peer { stream.peer_addr() } else { stream.local_addr() }.ok(),
        }
    }

    fn port(&self, peer: bool) -> Option<u16> {
        self.address(peer).map(|address| address.port())
    }

    /// Only virtual time follows a script's requests to itself, which costs a system call.
    fn port_on_virtual_time(&self) -> Option<u16> {
        seam::is_virtual().then(|| self.port(false))?
    }

    /// True once all of the bytes have gone.
    fn send(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        self.asked = Some(Instant::now());
        self.port_on_virtual_time().into_iter().for_each(own_requests::note_answered);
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
            pending::queue("TCP shutdown", callback, outcome.unwrap_or_else(|_| undefined()));
        }
    }

    /// The result of a connection or of a write.
    fn finish_request(&mut self) -> Option<(&'static str, Interest, Js<Value>)> {
        let finished = if let Some(interest) = self.connecting.take() {
            ("TCP connect", interest, self.stream().and_then(|stream| stream.take_error()?.map_or(Ok(()), Err)))
        } else {
            let (mut bytes, interest) = self.writes.pop_front()?;
            match self.send(&mut bytes) {
                Ok(false) => {
                    self.writes.push_front((bytes, interest));
                    return None;
                }
                result => ("TCP write", interest, result.map(drop)),
            }
        };
        self.shut_down_when_written();
        Some((finished.0, finished.1, or_failure(finished.2)))
    }

    fn receive(&mut self) -> Option<(&'static str, Interest, io::Result<Received>)> {
        let mut interest = self.reading.clone()?;
        let (label, result) = match &mut self.kind {
            Kind::Listener(listener) => {
                ("TCP connection", listener.accept().map(|(stream, _)| Received::Connection(stream)))
            }
            Kind::Stream(stream) => {
                let mut bytes = vec![0; READ_BYTES];
                ("TCP data", stream.read(&mut bytes).map(|length| Received::Data(bytes[..length].into())))
            }
        };
        let is_listener = matches!(self.kind, Kind::Listener(_));
        if result.as_ref().is_err_and(|error| is_listener || error.kind() == ErrorKind::WouldBlock) {
            self.readable = false;
            return None;
        }
        if let (Ok(Received::Data(bytes)), Some(port)) = (&result, self.port_on_virtual_time()) {
            // A request begins a connection, or follows an answer.
            own_requests::note_heard(port, bytes.len(), self.receipts == 0 || self.asked.is_some());
        }
        (self.asked, self.receipts) = (None, self.receipts + 1);
        // They all have one origin, and a schedule must tell them apart.
        if let Some(origin) = interest.origin.as_mut().filter(|_| seam::is_steered_since_version_2()) {
            Arc::make_mut(origin).name = origin.name.child(label, self.receipts);
        }
        self.reading.take_if(|_| !is_listener && !matches!(&result, Ok(Received::Data(bytes)) if !bytes.is_empty()));
        Some((label, interest, result))
    }
}

enum Received {
    Connection(TcpStream),
    Data(Vec<u8>),
}

/// Changes a socket, and notes whether the poll phase has something to do for it.
fn with<T>(handle: Id, change: impl FnOnce(&mut Socket) -> T) -> Option<T> {
    SOCKETS.with_borrow_mut(|sockets| {
        let socket = sockets.get_mut(&handle)?;
        let result = change(socket);
        READY.with_borrow_mut(|ready| if socket.has_event() { ready.insert(handle) } else { ready.remove(&handle) });
        Some(result)
    })
}

fn add(mut kind: Kind, reading: Option<Interest>, connecting: Option<Interest>) -> io::Result<Handle> {
    let handle = Id::next();
    match &mut kind {
        Kind::Listener(listener) => poll::register(listener, handle)?,
        Kind::Stream(stream) => poll::register(stream, handle)?,
    }
    let (asked, writes) = (connecting.as_ref().map(|_| Instant::now()), VecDeque::new());
    let socket = Socket {
        kind,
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
    SOCKETS.with_borrow_mut(|sockets| sockets.insert(handle, socket));
    Ok(Handle(handle))
}

pub fn note_readiness(event: &mio::event::Event) {
    with(Id(event.token().0 as u64), |socket| {
        socket.readable |= event.is_readable() || event.is_read_closed() || event.is_error();
        socket.writable |= event.is_writable() || event.is_write_closed() || event.is_error();
    });
}

pub fn has_ready() -> bool {
    !READY.with_borrow(BTreeSet::is_empty)
}

pub fn ready_handles() -> Vec<Id> {
    READY.with_borrow(|ready| ready.iter().copied().collect())
}

/// Makes the socket's next system call, and gives the task that tells the script of it.
pub fn next_event(handle: Id) -> Option<(Plan, impl FnOnce() -> Js<()> + use<>)> {
    let request = || with(handle, |socket| socket.writable.then(|| socket.finish_request())?)?;
    let data = || {
        let (label, interest, received) =
            with(handle, |socket| (socket.readable && socket.connecting.is_none()).then(|| socket.receive())?)??;
        let argument = match received {
            Ok(Received::Connection(stream)) => to_js(add(Kind::Stream(stream), None, None).ok()?),
            Ok(Received::Data(bytes)) if bytes.is_empty() => Ok(null()),
            Ok(Received::Data(bytes)) => to_js(Binary(bytes)),
            Err(error) => describe(&error),
        };
        Some((label, interest, argument))
    };
    let (label, Interest { callback, cause, origin }, argument) = request().or_else(data)?;
    let outer = trace::set_cause(cause);
    let plan = Plan::on_behalf_of(origin, Source::Io, label);
    trace::set_cause(outer);
    let is_open = move || SOCKETS.with_borrow(|sockets| sockets.contains_key(&handle));
    Some((plan, move || if is_open() { call(&callback, &undefined(), &[argument?]).map(drop) } else { Ok(()) }))
}

pub fn is_listener(handle: Id) -> bool {
    with(handle, |socket| matches!(socket.kind, Kind::Listener(_))) == Some(true)
}

pub fn is_active() -> bool {
    let is_active = |socket: &Socket| {
        (socket.referenced && socket.reading.is_some()) || socket.connecting.is_some() || !socket.writes.is_empty()
    };
    SOCKETS.with_borrow(|sockets| sockets.values().any(is_active))
}

/// Whether such a socket is connected to another program.
fn any_to_a_stranger(is_such: impl Fn(&Socket) -> bool) -> bool {
    SOCKETS.with_borrow(|sockets| {
        let is_own = |socket: &Socket| {
            sockets.values().any(|own| own.port(false) == socket.port(true))
                || socket.port(false).is_some_and(own_requests::went_to)
        };
        sockets.values().any(|socket| is_such(socket) && !is_own(socket))
    })
}

/// Whether an answer from another process is less than `limit` overdue. Virtual time waits for it.
pub fn awaits_a_stranger(limit: Duration) -> bool {
    any_to_a_stranger(|socket| socket.asked.is_some_and(|asked| asked.elapsed() < limit))
}

pub fn is_connected_to_a_stranger() -> bool {
    any_to_a_stranger(|socket| socket.connecting.is_some() || socket.port(true).is_some())
}

pub fn listens_at(matches: impl Fn(SocketAddr) -> bool) -> bool {
    SOCKETS.with_borrow(|sockets| {
        let listeners = sockets.values().filter(|socket| matches!(socket.kind, Kind::Listener(_)));
        listeners.filter_map(|listener| listener.address(false)).any(matches)
    })
}

pub fn set_referenced(handle: Id, referenced: bool) {
    with(handle, |socket| socket.referenced = referenced);
}

fn socket_address(host: &str, port: u16) -> io::Result<SocketAddr> {
    Ok(SocketAddr::new(host.parse::<IpAddr>().map_err(|_| ErrorKind::InvalidInput)?, port))
}

fn write(Handle(handle): Handle, Binary(mut bytes): Binary, callback: Value) -> Js<Value> {
    let try_now = |socket: &mut Socket| {
        if socket.writes.is_empty() && socket.connecting.is_none() { socket.send(&mut bytes) } else { Ok(false) }
    };
    let sent = with(handle, try_now).unwrap_or_else(|| Err(nix::Error::EBADF.into()));
    if let Ok(false) = sent {
        let interest = interest("TCP write", callback);
        with(handle, |socket| socket.writes.push_back((bytes, interest)));
    }
    or_failure(sent)
}

fn close_handle(Handle(handle): Handle, callback: Value) -> Js<()> {
    close::queue("TCP close", callback, Vec::new());
    READY.with_borrow_mut(|ready| ready.remove(&handle));
    let closed = SOCKETS.with_borrow_mut(|sockets| sockets.remove(&handle));
    // The close phase runs the last first.
    for (_, write) in closed.into_iter().flat_map(|socket| socket.writes).rev() {
        close::queue("TCP write", write.callback, vec![describe(&nix::Error::ECANCELED.into())?]);
    }
    Ok(())
}

pub fn install(natives: &Natives) {
    natives.add("listen", |Text(host), port: u16, on_connection| {
        crate::process::note_side_effect();
        let listener = socket_address(&host, port).and_then(TcpListener::bind);
        or_failure(
            listener.and_then(|listener| add(Kind::Listener(listener), Some(interest("listen", on_connection)), None)),
        )
    });
    natives.add("connect", |Text(host), port: u16, callback: Value| {
        match socket_address(&host, port).and_then(TcpStream::connect) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => {
                pending::queue("TCP connect", callback, describe(&error)?);
                to_js(Handle(Id::next()))
            }
            stream => or_failure(
                stream.and_then(|stream| add(Kind::Stream(stream), None, Some(interest("connect", callback)))),
            ),
        }
    });
    natives.add("startReading", |Handle(handle), on_data| {
        let reading = interest("read", on_data);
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
    // As in Node, an option that cannot be set is passed over.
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
