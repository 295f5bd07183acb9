//! What a handle of the poll phase stands on: a TCP socket, a Unix socket, a pipe, or a child process's descriptor.
//! None of these calls blocks.

use crate::files::files;
use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, getsockopt, recvmsg, sendmsg, sockopt};
use socket2::{SockAddr, Socket, Type};
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::io::{self, IoSlice, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use tabscope_protocol::label::Kind;
use tabscope_runtime::browser::settings;
use tabscope_runtime::engine::{Js, Object};

const READ_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Listener,
    Stream,
    /// A stream that ends when a child process does.
    Child,
    /// A stream with one byte for each signal.
    Signals,
}

pub struct Endpoint {
    pub socket: Socket,
    pub role: Role,
    pub is_tcp: bool,
    /// Descriptors that leave with the next write.
    pub outgoing: Vec<OwnedFd>,
    /// Those that came with a read.
    pub incoming: VecDeque<OwnedFd>,
}

/// `ListenOptions` of `native.d.ts`.
#[derive(Default)]
pub struct ListenOptions {
    backlog: Option<i32>,
    ipv6_only: Option<bool>,
    reuse_port: Option<bool>,
}

impl ListenOptions {
    pub fn read(options: Option<Object>) -> Js<ListenOptions> {
        let Some(options) = options else { return Ok(ListenOptions::default()) };
        Ok(ListenOptions {
            backlog: options.get("backlog")?,
            ipv6_only: options.get("ipv6Only")?,
            reuse_port: options.get("reusePort")?,
        })
    }
}

/// With no port, the host is the path of a Unix socket.
pub fn address(host: &str, port: Option<u16>) -> io::Result<SockAddr> {
    let Some(port) = port else { return SockAddr::unix(host) };
    Ok(SocketAddr::new(host.parse::<IpAddr>().map_err(|_| io::ErrorKind::InvalidInput)?, port).into())
}

/// An explored run makes no file for a Unix socket. It uses a name in the abstract namespace instead.
fn address_in_trial(address: &SockAddr) -> Option<SockAddr> {
    let path = files().cwd().ok()?.join(address.as_pathname().filter(|_| settings().is_trial)?);
    SockAddr::unix(format!("\0tabscope-{}-{}", std::process::id(), rustc_hash::FxBuildHasher.hash_one(path))).ok()
}

/// A copy that is closed on `exec`. The script keeps its own.
pub fn duplicate(descriptor: RawFd) -> io::Result<OwnedFd> {
    if descriptor < 0 {
        return Err(Errno::EBADF.into());
    }
    // SAFETY: it is borrowed for one system call, and the kernel refuses a descriptor that is not open.
    unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()
}

fn new_socket(address: &SockAddr) -> io::Result<Socket> {
    let socket = Socket::new(address.domain(), Type::STREAM, None)?;
    socket.set_nonblocking(true).map(|()| socket)
}

impl Endpoint {
    pub fn new(socket: Socket, role: Role) -> io::Result<Endpoint> {
        socket.set_nonblocking(true)?;
        let is_tcp = socket.local_addr().is_ok_and(|address| address.as_socket().is_some());
        Ok(Endpoint { socket, role, is_tcp, outgoing: Vec::new(), incoming: VecDeque::new() })
    }

    pub fn listen(address: &SockAddr, options: &ListenOptions) -> io::Result<Endpoint> {
        let socket = new_socket(address)?;
        socket.set_reuse_address(true)?;
        if options.reuse_port == Some(true) {
            socket.set_reuse_port(true)?;
        }
        if address.is_ipv6() {
            socket.set_only_v6(options.ipv6_only == Some(true))?;
        }
        socket.bind(address_in_trial(address).as_ref().unwrap_or(address))?;
        socket.listen(options.backlog.unwrap_or(1024))?;
        Endpoint::new(socket, Role::Listener)
    }

    /// The connection is made, or has failed, once the socket is writable.
    pub fn connect(address: &SockAddr, from: Option<SockAddr>) -> io::Result<Endpoint> {
        let socket = new_socket(address)?;
        if let Some(from) = from {
            socket.set_reuse_address(true)?;
            socket.bind(&from)?;
        }
        let is_connected = address_in_trial(address).is_some_and(|own| socket.connect(&own).is_ok());
        match if is_connected { Ok(()) } else { socket.connect(address) } {
            Err(error) if error.raw_os_error() != Some(libc::EINPROGRESS) => Err(error),
            _ => Endpoint::new(socket, Role::Stream),
        }
    }

    /// Whether it is a Unix socket whose other end is in this process.
    pub fn has_its_peer_here(&self) -> bool {
        getsockopt(&self.socket, sockopt::PeerCredentials).is_ok_and(|peer| peer.pid() as u32 == std::process::id())
    }

    /// What an event of a TCP socket is called for this endpoint.
    pub fn kind_of(&self, event: Kind) -> Kind {
        match (self.role, event) {
            _ if self.is_tcp => event,
            (Role::Child, Kind::TcpData) => Kind::ChildExit,
            (Role::Child, Kind::TcpClose) => Kind::ChildClose,
            (Role::Signals, Kind::TcpData) => Kind::Signal,
            (_, Kind::TcpConnect) => Kind::PipeConnect,
            (_, Kind::TcpConnection) => Kind::PipeConnection,
            (_, Kind::TcpData) => Kind::PipeData,
            (_, Kind::TcpWrite) => Kind::PipeWrite,
            (_, Kind::TcpShutdown) => Kind::PipeShutdown,
            (_, Kind::TcpClose) => Kind::PipeClose,
            _ => event,
        }
    }

    /// Empty at the end of the stream. A child that shares a socket may have made it blocking, hence the flag.
    pub fn read(&mut self) -> io::Result<Vec<u8>> {
        if self.role == Role::Child {
            return Ok(Vec::new());
        }
        let mut bytes = vec![0; if self.role == Role::Signals { 1 } else { READ_BYTES }];
        let length = match self.receive(&mut bytes) {
            Err(Errno::ENOTSOCK) => nix::unistd::read(&self.socket, &mut bytes),
            length => length,
        }?;
        Ok(bytes[..length].into())
    }

    fn receive(&mut self, bytes: &mut [u8]) -> nix::Result<usize> {
        let (mut buffers, mut control) = ([IoSliceMut::new(bytes)], nix::cmsg_space!([RawFd; 16]));
        let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_CMSG_CLOEXEC;
        let message = recvmsg::<()>(self.socket.as_raw_fd(), &mut buffers, Some(&mut control), flags)?;
        for control in message.cmsgs()? {
            if let ControlMessageOwned::ScmRights(descriptors) = control {
                // SAFETY: the kernel has just made these descriptors for us.
                self.incoming.extend(descriptors.into_iter().map(|number| unsafe { OwnedFd::from_raw_fd(number) }));
            }
        }
        Ok(message.bytes)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let descriptors: Vec<RawFd> = self.outgoing.iter().map(AsRawFd::as_raw_fd).collect();
        let rights = [ControlMessage::ScmRights(&descriptors)];
        let control = if descriptors.is_empty() { &rights[..0] } else { &rights[..] };
        let sent =
            sendmsg::<()>(self.socket.as_raw_fd(), &[IoSlice::new(bytes)], control, MsgFlags::MSG_DONTWAIT, None);
        let length = if sent == Err(Errno::ENOTSOCK) { nix::unistd::write(&self.socket, bytes) } else { sent }?;
        self.outgoing.clear();
        Ok(length)
    }

    /// Sets the type of service if one is given, and reads it.
    pub fn type_of_service(&self, wanted: Option<u32>) -> io::Result<u32> {
        if self.socket.local_addr()?.is_ipv6() {
            wanted.into_iter().try_for_each(|class| self.socket.set_tclass_v6(class))?;
            self.socket.tclass_v6()
        } else {
            wanted.into_iter().try_for_each(|service| self.socket.set_tos_v4(service))?;
            self.socket.tos_v4()
        }
    }
}
