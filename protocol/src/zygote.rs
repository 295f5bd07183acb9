//! How the browser process asks a zygote for a renderer. The zygote is sent the `Settings` first. It then answers
//! each `ProcessId`, which comes with the new process's socket and trace ring, with the pid of a fork.

use crate::codec;
use nix::sys::socket::{
    AddressFamily, ControlMessage, ControlMessageOwned, MsgFlags, SockFlag, SockType, recvmsg, sendmsg, socketpair,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

const PACKET_BYTES: usize = 1024;

/// A socket of packets. Unlike a link, it carries descriptors.
pub struct Line(pub UnixStream);

impl Line {
    pub fn pair() -> io::Result<(Line, OwnedFd)> {
        let (near, far) = socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)?;
        Ok((Line(near.into()), far))
    }

    pub fn send(&self, packet: &impl Serialize, files: &[&OwnedFd]) -> io::Result<()> {
        let (bytes, files) = (codec::encode(packet), files.iter().map(|file| file.as_raw_fd()).collect::<Vec<_>>());
        let rights = [ControlMessage::ScmRights(&files)];
        sendmsg::<()>(self.0.as_raw_fd(), &[IoSlice::new(&bytes)], &rights, MsgFlags::empty(), None)?;
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let (mut bytes, mut control) = ([0; PACKET_BYTES], nix::cmsg_space!([i32; 2]));
        let mut buffers = [IoSliceMut::new(&mut bytes)];
        let packet = recvmsg::<()>(self.0.as_raw_fd(), &mut buffers, Some(&mut control), MsgFlags::empty())?;
        let received = packet.cmsgs()?.flat_map(|message| match message {
            ControlMessageOwned::ScmRights(files) => files,
            _ => Vec::new(),
        });
        // SAFETY: the kernel has just made these descriptors for us.
        let files = received.map(|file| unsafe { OwnedFd::from_raw_fd(file) }).collect();
        let length = packet.bytes;
        Ok((codec::decode(&bytes[..length]).map_err(io::Error::other)?, files))
    }
}
