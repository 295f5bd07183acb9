//! The machine's own files.

use super::{Attribute, FileSystem, Stat};
use nix::fcntl::{self, AT_FDCWD, OFlag};
use nix::sys::stat::{Mode, UtimensatFlags, futimens, umask, utimensat};
use nix::sys::statfs::{Statfs, statfs};
use nix::unistd::{self, AccessFlags};
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{IntoRawFd, RawFd};
use std::os::unix::fs::{PermissionsExt, chown, fchown, lchown};
use std::path::{Path, PathBuf};

pub(super) struct Real;

impl FileSystem for Real {
    fn open(&self, path: &Path, flags: OFlag, mode: u32) -> io::Result<RawFd> {
        Ok(fcntl::open(path, flags | OFlag::O_CLOEXEC, Mode::from_bits_truncate(mode))?.into_raw_fd())
    }

    fn close(&self, descriptor: RawFd) -> io::Result<()> {
        Ok(unistd::close(descriptor)?)
    }

    fn stat(&self, path: &Path, follow: bool) -> io::Result<Stat> {
        if follow { fs::metadata(path) } else { fs::symlink_metadata(path) }.map(Stat::from)
    }

    fn fstat(&self, file: &File) -> io::Result<Stat> {
        file.metadata().map(Stat::from)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect()
    }

    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()> {
        Ok(unistd::mkdir(path, Mode::from_bits_truncate(mode))?)
    }

    fn rmdir(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }

    fn unlink(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        fs::hard_link(existing, path)
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, path)
    }

    fn readlink(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn realpath(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn access(&self, path: &Path, mode: AccessFlags) -> io::Result<()> {
        Ok(unistd::access(path, mode)?)
    }

    fn statfs(&self, path: &Path) -> io::Result<Statfs> {
        Ok(statfs(path)?)
    }

    fn change(&self, path: &Path, follow: bool, attribute: Attribute) -> io::Result<()> {
        match attribute {
            Attribute::Mode(mode) => fs::set_permissions(path, Permissions::from_mode(mode)),
            Attribute::Owner(user, group) if follow => chown(path, user, group),
            Attribute::Owner(user, group) => lchown(path, user, group),
            Attribute::Times(accessed, modified) => {
                let links = if follow { UtimensatFlags::FollowSymlink } else { UtimensatFlags::NoFollowSymlink };
                Ok(utimensat(AT_FDCWD, path, &accessed, &modified, links)?)
            }
        }
    }

    fn change_open(&self, file: &File, attribute: Attribute) -> io::Result<()> {
        match attribute {
            Attribute::Mode(mode) => file.set_permissions(Permissions::from_mode(mode)),
            Attribute::Owner(user, group) => fchown(file, user, group),
            Attribute::Times(accessed, modified) => Ok(futimens(file, &accessed, &modified)?),
        }
    }

    fn set_umask(&self, mask: u32) -> u32 {
        umask(Mode::from_bits_truncate(mask)).bits()
    }

    fn chdir(&self, path: &Path) -> io::Result<()> {
        std::env::set_current_dir(path)
    }

    fn cwd(&self) -> io::Result<PathBuf> {
        std::env::current_dir()
    }

    fn mkdtemp(&self, prefix: &str) -> io::Result<PathBuf> {
        Ok(unistd::mkdtemp(Path::new(&format!("{prefix}XXXXXX")))?)
    }
}
