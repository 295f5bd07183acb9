//! The handles of TCP sockets, and of every other `Endpoint`. They never block: the poll phase asks each one that is ready for its next event.

use crate::endpoint::{self, Endpoint, ListenOptions, Role};
use crate::failure::{describe, or_failure};
use crate::phases::{close, pending};
use crate::state::{Guarded, the_loop};
use crate::{http, os, own_requests, visitors};
use mio::unix::SourceFd;
use socket2::SockAddr;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, ErrorKind};
use std::net::{Shutdown, SocketAddr};
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::messages::Finding;
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Id, trace};
use tabscope_runtime::engine::{
    Binary, Handle, Js, Keyword, List, Natives, Object, Text, Value, call, null, to_js, undefined,
};
use tabscope_runtime::event_loop::Plan;
use tabscope_runtime::findings;

/// A callback, and the task and place that asked for it.
#[derive(Clone)]
struct Interest {
    callback: Value,
    cause: Id,
    origin: Option<Arc<Event>>,
}

struct Socket {
    endpoint: Endpoint,
    port: u16,
    /// Its peer, unless that is this very script.
    other_program: Option<String>,
    /// Whether it is a child's pipe, or was inherited. What is sent on it is then no further effect.
    is_inherited: bool,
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

    fn address(&self, peer: bool) -> Option<SocketAddr> {
        let socket = &self.endpoint.socket;
        if peer { socket.peer_addr() } else { socket.local_addr() }.ok()?.as_socket()
    }

    fn visitors_port(&self) -> Option<u16> {
        visitors::are_expected().then(|| self.address(true))?.map(|peer| peer.port())
    }

    /// True once all of the bytes have gone.
    fn send(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        self.asked = Some(Instant::now());
        own_requests::note_answered(self.port);
        self.visitors_port().into_iter().for_each(visitors::note_written);
        while !bytes.is_empty() {
            match self.endpoint.write(bytes) {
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
            let outcome = or_failure(self.endpoint.socket.shutdown(Shutdown::Write));
            pending::queue(self.endpoint.kind_of(Kind::TcpShutdown), callback, outcome.unwrap_or_else(|_| undefined()));
        }
    }

    /// The result of a connection or of a write.
    fn finish_request(&mut self) -> Option<(Kind, Interest, Js<Value>)> {
        let finished = if let Some(interest) = self.connecting.take() {
            (Kind::TcpConnect, interest, self.endpoint.socket.take_error().and_then(|error| error.map_or(Ok(()), Err)))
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
        Some((self.endpoint.kind_of(finished.0), finished.1, or_failure(finished.2)))
    }

    fn receive(&mut self) -> Option<(Kind, Interest, io::Result<Received>)> {
        let mut interest = self.reading.clone()?;
        let is_listener = self.endpoint.role == Role::Listener;
        let (kind, result) = if is_listener {
            (
                Kind::TcpConnection,
                self.endpoint.socket.accept().map(|(stream, peer)| Received::Connection(stream, peer)),
            )
        } else {
            (Kind::TcpData, self.endpoint.read().map(Received::Data))
        };
        let kind = self.endpoint.kind_of(kind);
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
    Connection(socket2::Socket, SockAddr),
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
    endpoint: Endpoint,
    other_program: Option<String>,
    reading: Option<Interest>,
    connecting: Option<Interest>,
) -> io::Result<Handle> {
    other_program.iter().for_each(|address| findings::leave_out(LeftOut::Socket(address.clone())));
    let handle = Id::next();
    the_loop().poll.register(&mut SourceFd(&endpoint.socket.as_raw_fd()), handle)?;
    let (asked, writes) = (connecting.as_ref().map(|_| Instant::now()), VecDeque::new());
    let mut socket = Socket {
        endpoint,
        port: 0,
        other_program,
        is_inherited: false,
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

fn name_of(address: &SockAddr) -> String {
    let of_path = || address.as_pathname().map_or("Unix".into(), |path| path.display().to_string());
    address.as_socket().map_or_else(of_path, |address| address.to_string())
}

fn accept(stream: socket2::Socket, peer: &SockAddr) -> io::Result<Handle> {
    let (local, endpoint) = (stream.local_addr()?, Endpoint::new(stream, Role::Stream)?);
    let (is_own, name) = match local.as_socket().zip(peer.as_socket()) {
        Some((local, peer)) => {
            let is_own_client = the_loop().sockets.own_clients.change(|ports| ports.remove(&peer.port()));
            (
                is_own_client || visitors::comes_from(peer.port()) || own_requests::went_to(local.port()),
                peer.to_string(),
            )
        }
        None => (endpoint.has_its_peer_here(), name_of(&local)),
    };
    add(endpoint, (!is_own).then_some(name), None, None)
}

fn connect(address: &SockAddr, from: Option<SockAddr>, callback: Value) -> io::Result<Handle> {
    let endpoint = Endpoint::connect(address, from)?;
    let is_own = address.as_socket().map_or_else(|| endpoint.has_its_peer_here(), listens_at);
    let own_port = endpoint.socket.local_addr()?.as_socket().filter(|_| is_own).map(|own| own.port());
    the_loop().sockets.own_clients.change(|ports| ports.extend(own_port));
    add(endpoint, (!is_own).then(|| name_of(address)), None, Some(interest(Kind::Connect, callback)))
}

/// Gives a copy of the descriptor a handle. Virtual time waits a while for a child process to end.
fn open_descriptor(descriptor: RawFd, role: Role, other_program: Option<String>) -> io::Result<Handle> {
    let endpoint = Endpoint::new(endpoint::duplicate(descriptor)?.into(), role)?;
    if role == Role::Listener {
        endpoint.socket.listen(1024)?;
    }
    let handle = add(endpoint, other_program, None, None)?;
    with(handle.0, |socket| (socket.is_inherited, socket.asked) = (true, (role == Role::Child).then(Instant::now)));
    Ok(handle)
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
            Ok(Received::Connection(stream, peer)) => to_js(accept(stream, &peer).ok()?),
            Ok(Received::Data(bytes)) if bytes.is_empty() => Ok(null()),
            Ok(Received::Data(bytes)) => to_js(Binary(bytes)),
            Err(error) => describe(&error),
        };
        Some((kind, interest, argument))
    };
    let (kind, Interest { callback, cause, origin }, argument) = request().or_else(data)?;
    let from_a_page = with(handle, |socket| socket.visitors_port()).flatten().filter(|_| kind == Kind::TcpData);
    let (cause, request) = from_a_page.and_then(visitors::note_read).unwrap_or((cause, None));
    let outer = trace::set_cause(cause);
    let plan = Plan::on_behalf_of(origin, Source::Io, || request.map_or(kind.into(), |it| Kind::Request.about(it)));
    trace::set_cause(outer);
    let is_open = move || the_loop().sockets.by_handle.read(|sockets| sockets.contains_key(&handle));
    Some((plan, move || if is_open() { call(&callback, &undefined(), &[argument?]).map(drop) } else { Ok(()) }))
}

pub fn is_listener(handle: Id) -> bool {
    with(handle, |socket| socket.endpoint.role) == Some(Role::Listener)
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

pub fn has_any() -> bool {
    any_socket(|_| true)
}

/// Whether its answer is less than `limit` overdue. Virtual time waits for it.
pub fn awaits_another_program(limit: Duration) -> bool {
    any_socket(|socket| socket.other_program.is_some() && socket.asked.is_some_and(|asked| asked.elapsed() < limit))
}

pub fn is_connected_to_another_program() -> bool {
    any_socket(|socket| socket.other_program.is_some())
}

fn is_this_machine(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

pub fn listens_at(address: SocketAddr) -> bool {
    let is_local = address.ip().is_loopback() || address.ip().is_unspecified();
    let reaches = |bound: SocketAddr| bound.ip() == address.ip() || (bound.ip().is_unspecified() && is_local);
    any_socket(|socket| {
        socket.port == visitors::real_port(address.port())
            && socket.endpoint.role == Role::Listener
            && socket.address(false).is_some_and(reaches)
    })
}

pub fn set_referenced(handle: Id, referenced: bool) {
    with(handle, |socket| socket.referenced = referenced);
}

fn write(Handle(handle): Handle, Binary(mut bytes): Binary, callback: Value) -> Js<Value> {
    let other_program = with(handle, |socket| socket.other_program.clone().filter(|_| !socket.is_inherited)).flatten();
    if let Some(address) = other_program.filter(|_| !http::only_reads(&bytes)) {
        findings::before_effect(|| Effect::Send(address));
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
    the_loop().sockets.ready.change(|ready| ready.remove(&handle));
    let closed = the_loop().sockets.by_handle.change(|sockets| sockets.remove(&handle));
    let kind_of = |event| closed.as_ref().map_or(event, |socket| socket.endpoint.kind_of(event));
    close::queue(kind_of(Kind::TcpClose), callback, Vec::new());
    let Some(Socket { endpoint, writes, .. }) = closed else { return Ok(()) };
    the_loop().poll.deregister(&mut SourceFd(&endpoint.socket.as_raw_fd()));
    // The close phase runs its callbacks in reverse order.
    for (_, write) in writes.into_iter().rev() {
        close::queue(endpoint.kind_of(Kind::TcpWrite), write.callback, vec![describe(&nix::Error::ECANCELED.into())?]);
    }
    Ok(())
}

pub fn install(natives: &Natives) {
    natives.add("listen", |Text(host), port: Option<u16>, on_connection: Value, options: Option<Object>| {
        let for_pages = port.filter(|_| visitors::are_expected());
        if for_pages.is_none() && (port.is_some() || host.starts_with('\0')) {
            findings::note(Finding::Listens);
        }
        let options = ListenOptions::read(options)?;
        let listener = endpoint::address(&host, for_pages.map_or(port, |_| Some(0)))
            .and_then(|address| Endpoint::listen(&address, &options));
        let real = listener.as_ref().ok().and_then(|listener| listener.socket.local_addr().ok()?.as_socket());
        for_pages.zip(real).into_iter().for_each(|(wanted, real)| visitors::note_listener(wanted, real));
        or_failure(listener.and_then(|listener| add(listener, None, Some(interest(Kind::Listen, on_connection)), None)))
    });
    natives.add("connect", |Text(host), port: Option<u16>, callback: Value, from: Option<List<(Text, u16)>>| {
        let from = from.map(|List((Text(host), port))| endpoint::address(&host, Some(port))).transpose();
        match from.and_then(|from| {
            connect(
                &endpoint::address(
                    &host,
                    port.map(|port| if is_this_machine(&host) { visitors::real_port(port) } else { port }),
                )?,
                from,
                callback.clone(),
            )
        }) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused || port.is_none() => {
                let kind = if port.is_some() { Kind::TcpConnect } else { Kind::PipeConnect };
                pending::queue(kind, callback, describe(&error)?);
                to_js(Handle(Id::next()))
            }
            handle => or_failure(handle),
        }
    });
    natives.add("openDescriptor", |descriptor: RawFd, role: Keyword<Role>, other_program: Option<Text>| {
        or_failure(open_descriptor(descriptor, role.0, other_program.map(|name| name.0)))
    });
    natives.add("descriptorOf", |Handle(handle)| with(handle, |socket| socket.endpoint.socket.as_raw_fd()));
    natives.add("sendDescriptor", |Handle(handle), descriptor: RawFd| {
        let copy = endpoint::duplicate(descriptor);
        or_failure(copy.map(|copy| with(handle, |socket| socket.endpoint.outgoing.push(copy))))
    });
    natives.add("takeDescriptor", |Handle(handle)| {
        with(handle, |socket| socket.endpoint.incoming.pop_front())?.map(IntoRawFd::into_raw_fd)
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
        with(handle, |socket| socket.address(peer))?
            .map(|address| List((address.ip().to_string(), visitors::seeming_port(address.port()))))
    });
    // As in Node, an option that cannot be set is ignored.
    natives.add("setNoDelay", |Handle(handle), on: bool| {
        with(handle, |socket| socket.endpoint.socket.set_tcp_nodelay(on).is_ok())
    });
    natives.add("setKeepAlive", |Handle(handle), on: bool, delay: u32| {
        with(handle, |socket| os::set_keep_alive(&socket.endpoint.socket, on, delay).is_ok())
    });
    natives.add("resetOnClose", |Handle(handle)| {
        with(handle, |socket| socket.endpoint.socket.set_linger(Some(Duration::ZERO)).is_ok())
    });
    natives.add("typeOfService", |Handle(handle), wanted: Option<u32>| {
        with(handle, |socket| socket.endpoint.type_of_service(wanted).ok())?
    });
}
