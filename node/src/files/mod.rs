//! The file system as a script sees it: the real one, or in an explored run an overlay that leaves it alone.

pub mod changes;
mod overlay;
mod real;
mod tree;

use nix::fcntl::OFlag;
use nix::sys::statfs::Statfs;
use nix::sys::time::TimeSpec;
use nix::unistd::AccessFlags;
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tabscope_runtime::browser::settings;

pub struct Stat {
    pub metadata: Metadata,
    /// The kind of file and its permissions.
    pub mode: u32,
    pub links: u64,
}

impl From<Metadata> for Stat {
    fn from(metadata: Metadata) -> Stat {
        Stat { mode: metadata.mode(), links: metadata.nlink(), metadata }
    }
}

impl Stat {
    pub fn kind(&self) -> u32 {
        self.mode & libc::S_IFMT
    }
}

/// What a file's owner can change, besides its contents.
#[derive(Clone, Copy)]
pub enum Attribute {
    Mode(u32),
    /// A user and a group. None leaves it as it is.
    Owner(Option<u32>, Option<u32>),
    /// Of the last access and the last change.
    Times(TimeSpec, TimeSpec),
}

/// The system calls that take a path. Both kinds give real descriptors, so the other calls are the same for both.
pub trait FileSystem: Send + Sync {
    fn open(&self, path: &Path, flags: OFlag, mode: u32) -> io::Result<RawFd>;
    fn close(&self, descriptor: RawFd) -> io::Result<()>;
    fn stat(&self, path: &Path, follow: bool) -> io::Result<Stat>;
    fn fstat(&self, file: &File) -> io::Result<Stat>;
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;
    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()>;
    fn rmdir(&self, path: &Path) -> io::Result<()>;
    fn unlink(&self, path: &Path) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn link(&self, existing: &Path, path: &Path) -> io::Result<()>;
    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()>;
    fn readlink(&self, path: &Path) -> io::Result<PathBuf>;
    fn realpath(&self, path: &Path) -> io::Result<PathBuf>;
    fn access(&self, path: &Path, mode: AccessFlags) -> io::Result<()>;
    fn statfs(&self, path: &Path) -> io::Result<Statfs>;
    fn change(&self, path: &Path, follow: bool, attribute: Attribute) -> io::Result<()>;
    fn change_open(&self, file: &File, attribute: Attribute) -> io::Result<()>;
    /// Gives the mask that it replaces.
    fn set_umask(&self, mask: u32) -> u32;
    /// The file's contents have been changed through this descriptor.
    fn note_written(&self, _descriptor: RawFd) {}
    fn chdir(&self, path: &Path) -> io::Result<()>;
    fn cwd(&self) -> io::Result<PathBuf>;
    /// Makes a folder whose name is `prefix` and six more characters.
    fn mkdtemp(&self, prefix: &str) -> io::Result<PathBuf>;
}

pub fn files() -> &'static dyn FileSystem {
    static FILES: LazyLock<Box<dyn FileSystem>> =
        LazyLock::new(|| if settings().is_trial { Box::new(overlay::Overlay::new()) } else { Box::new(real::Real) });
    FILES.as_ref()
}

/// A file that is closed when dropped.
struct Opened(std::mem::ManuallyDrop<File>);

impl Opened {
    fn new(path: &Path, flags: OFlag, mode: u32) -> io::Result<Opened> {
        let descriptor = files().open(path, flags, mode)?;
        // SAFETY: the descriptor is new, and `drop` closes it.
        Ok(Opened(std::mem::ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) })))
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        files().close(self.0.as_raw_fd()).ok();
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Opened::new(path, OFlag::O_RDONLY, 0)?.0.read_to_end(&mut bytes).map(|_| bytes)
}

pub fn copy(from: &Path, to: &Path, exclusive: bool) -> io::Result<()> {
    let (source, identity) = (files().stat(from, true)?, |stat: &Stat| (stat.metadata.dev(), stat.metadata.ino()));
    if source.kind() == libc::S_IFDIR {
        return Err(nix::Error::EISDIR.into());
    } else if !exclusive && files().stat(to, true).is_ok_and(|target| identity(&target) == identity(&source)) {
        // Copying a file onto itself would empty it.
        return Ok(());
    }
    let flags = OFlag::O_WRONLY | OFlag::O_CREAT | if exclusive { OFlag::O_EXCL } else { OFlag::O_TRUNC };
    let (mut reader, mut writer) = (Opened::new(from, OFlag::O_RDONLY, 0)?, Opened::new(to, flags, source.mode)?);
    if writer.0.metadata()?.is_file() {
        files().change_open(&writer.0, Attribute::Mode(source.mode))?;
    }
    io::copy(&mut *reader.0, &mut *writer.0).map(|_| files().note_written(writer.0.as_raw_fd()))
}
