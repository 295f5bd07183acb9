//! What only Linux tells in this way.

use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::socket::{setsockopt, sockopt};
use nix::unistd::{User, getgid, getuid};
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use tabscope_runtime::engine::{Js, Value};
use tabscope_runtime::object;

pub fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    kilobytes.unwrap_or(0.0) * 1024.0
}

pub fn system_info() -> Js<Value> {
    let names = nix::sys::utsname::uname().map_err(io::Error::from)?;
    let figures = nix::sys::sysinfo::sysinfo().map_err(io::Error::from)?;
    let (user, load) = (User::from_uid(getuid()).ok().flatten(), figures.load_average());
    let text = |text: &std::ffi::OsStr| text.to_string_lossy().into_owned();
    object! {
        "hostname": text(names.nodename()),
        "type": text(names.sysname()),
        "release": text(names.release()),
        "version": text(names.version()),
        "machine": text(names.machine()),
        "totalmem": figures.ram_total() as f64,
        "freemem": figures.ram_unused() as f64,
        "uptime": figures.uptime().as_secs_f64(),
        "loadavg": vec![load.0, load.1, load.2],
        "uid": getuid().as_raw(),
        "gid": getgid().as_raw(),
        "groups": nix::unistd::getgroups().unwrap_or_default().iter().map(|id| id.as_raw()).collect::<Vec<_>>(),
        "username": user.as_ref().map_or("", |user| &user.name),
        "homedir": user.as_ref().map(|user| text(user.dir.as_os_str())).unwrap_or_default(),
        "shell": user.as_ref().map(|user| text(user.shell.as_os_str())).unwrap_or_default(),
    }
}

pub fn set_keep_alive(socket: &impl AsFd, on: bool, delay_seconds: u32) -> nix::Result<()> {
    setsockopt(socket, sockopt::KeepAlive, &on)?;
    if on && delay_seconds > 0 { setsockopt(socket, sockopt::TcpKeepIdle, &delay_seconds) } else { Ok(()) }
}

/// It becomes readable when the process has ended.
pub fn process_descriptor(pid: u32) -> io::Result<RawFd> {
    // SAFETY: the call takes only numbers.
    Ok(nix::Error::result(unsafe { libc::syscall(libc::SYS_pidfd_open, pid, 0) })? as RawFd)
}

pub fn signal_at_parents_end(signal: nix::sys::signal::Signal) -> nix::Result<()> {
    nix::sys::prctl::set_pdeathsig(signal)
}

pub fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"tabscope-overlay", MFdFlags::MFD_CLOEXEC)?.into())
}

pub fn is_memory_file(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.nlink() == 0)
        && nix::fcntl::fcntl(file, nix::fcntl::F_GET_SEALS).is_ok()
}

/// Opening this gives a descriptor with a position and flags of its own.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Links there lead to what has no path, so only the kernel can follow them.
pub fn is_kernel_path(path: &Path) -> bool {
    path.starts_with("/proc")
}

/// From now on the descriptor reads that file, from the position that it had.
pub fn point_descriptor_at(descriptor: RawFd, file: &File) -> io::Result<()> {
    let mut reader = File::open(path_of(file))?;
    // SAFETY: both calls only take descriptors, and the script owns the one that is replaced.
    unsafe {
        reader.seek(SeekFrom::Start(libc::lseek(descriptor, 0, libc::SEEK_CUR).max(0) as u64))?;
        nix::Error::result(libc::dup3(reader.as_raw_fd(), descriptor, libc::O_CLOEXEC))?;
    }
    Ok(())
}
