//! How the browser process asks a zygote for a renderer. The zygote is sent the `Settings` first,
//! and then answers each `Order` with the pid of a fork.

use crate::codec;
use nix::sys::socket::{
    AddressFamily, ControlMessage, ControlMessageOwned, MsgFlags, SockFlag, SockType, recvmsg, sendmsg, socketpair,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

const PACKET_BYTES: usize = 1024;

/// What any other child finds on its command line. The file of its trace ring travels beside it.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub address: String,
    pub serial: u32,
}

/// A socket of packets. Unlike a link, it carries descriptors.
pub struct Line(pub UnixStream);

impl Line {
    pub fn pair() -> io::Result<(Line, OwnedFd)> {
        let (near, far) = socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)?;
        Ok((Line(near.into()), far))
    }

    pub fn send(&self, packet: &impl Serialize, file: Option<&OwnedFd>) -> io::Result<()> {
        let (bytes, file) = (codec::encode(packet), file.map(AsRawFd::as_raw_fd));
        let rights = [ControlMessage::ScmRights(file.as_slice())];
        sendmsg::<()>(self.0.as_raw_fd(), &[IoSlice::new(&bytes)], &rights, MsgFlags::empty(), None)?;
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Option<OwnedFd>)> {
        let (mut bytes, mut control) = ([0; PACKET_BYTES], nix::cmsg_space!(i32));
        let mut buffers = [IoSliceMut::new(&mut bytes)];
        let packet = recvmsg::<()>(self.0.as_raw_fd(), &mut buffers, Some(&mut control), MsgFlags::empty())?;
        let file = packet.cmsgs()?.find_map(|message| match message {
            // SAFETY: the kernel has just made this descriptor for us.
            ControlMessageOwned::ScmRights(files) => files.first().map(|file| unsafe { OwnedFd::from_raw_fd(*file) }),
            _ => None,
        });
        let length = packet.bytes;
        Ok((codec::decode(&bytes[..length]).map_err(io::Error::other)?, file))
    }
}
