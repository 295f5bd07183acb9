//! The file system of an explored run. It reads the real files, and keeps every change in memory, so each
//! run starts from the same files, and even one that is killed leaves nothing behind.

use super::real::Real;
use super::tree::{Found, Identity, Kind, Node, Tree, identity};
use super::{Attribute, FileSystem, Stat, changes};
use crate::os;
use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::sys::statfs::Statfs;
use nix::unistd::{AccessFlags, geteuid};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::limits::OVERLAY_COPY_BYTES;
use tabscope_runtime::findings;

pub(super) struct Overlay {
    state: Mutex<State>,
    umask: AtomicU32,
}

#[derive(Default)]
struct State {
    tree: Tree,
    /// Descriptors of real files. When one of those is changed, they move to its copy.
    readers: BTreeMap<RawFd, Identity>,
    /// The name of each open file, for those who watch it.
    names: BTreeMap<RawFd, PathBuf>,
    temporary_folders: u32,
    /// Both names of each hard link that has been made.
    linked: BTreeSet<PathBuf>,
}

impl Overlay {
    pub fn new() -> Overlay {
        let mask = Real.set_umask(0);
        Real.set_umask(mask);
        let mut state = State::default();
        state.tree.cwd = std::env::current_dir().unwrap_or_else(|_| "/".into());
        Overlay { state: Mutex::new(state), umask: AtomicU32::new(mask) }
    }

    fn look_up(&self, path: &Path, follow: bool) -> io::Result<Found> {
        self.state.lock().tree.look_up(path, follow)
    }

    fn add(&self, path: &Path, make: impl FnOnce() -> io::Result<Found>) -> io::Result<()> {
        let tree = &mut self.state.lock().tree;
        let path = tree.resolve(path, false)?;
        if tree.find(&path).is_ok() {
            return Err(Errno::EEXIST.into());
        }
        tree.check_parent(&path)?;
        tree.set(&path, Some(make()?));
        changes::note_created(&path);
        Ok(())
    }

    fn remove(&self, path: &Path, is_folder: bool) -> io::Result<()> {
        let tree = &mut self.state.lock().tree;
        let path = tree.resolve(path, false)?;
        check_replaceable(tree, &path, is_folder)?;
        tree.set(&path, None);
        changes::note_removed(&path, is_folder);
        Ok(())
    }

    /// For a change of an attribute, which takes the file's owner.
    fn owned(&self, found: Found) -> io::Result<Arc<Node>> {
        if !geteuid().is_root() && found.stat()?.metadata.uid() != geteuid().as_raw() {
            return Err(Errno::EPERM.into());
        }
        self.state.lock().make_own(found, true)
    }
}

fn new_node(kind: Kind, mode: u32) -> io::Result<Found> {
    let file = os::memory_file()?;
    Real.change_open(&file, Attribute::Mode(mode))?;
    Ok(Found::Own(Arc::new(Node { file, kind })))
}

/// Whether a folder, or a file, may take the place of what is there.
fn check_replaceable(tree: &Tree, path: &Path, by_folder: bool) -> io::Result<()> {
    match (tree.find(path)?.is_folder(), by_folder) {
        (true, false) => Err(Errno::EISDIR.into()),
        (false, true) => Err(Errno::ENOTDIR.into()),
        (true, true) if !tree.list(path)?.is_empty() => Err(Errno::ENOTEMPTY.into()),
        _ => tree.check_parent(path),
    }
}

impl State {
    fn make_own(&mut self, found: Found, with_contents: bool) -> io::Result<Arc<Node>> {
        let (path, metadata) = match found {
            Found::Own(node) => return Ok(node),
            Found::Real(path, metadata) => (path, metadata),
        };
        if with_contents && metadata.len() > OVERLAY_COPY_BYTES as u64 {
            findings::leave_out(LeftOut::Effect(Effect::ChangeLargeFile(path.display().to_string())));
            tabscope_runtime::os::exit(0);
        }
        let node = self.tree.copy(&path, &metadata, with_contents)?;
        for (reader, _) in self.readers.extract_if(.., |_, file| *file == identity(&metadata)) {
            os::point_descriptor_at(reader, &node.file)?;
        }
        Ok(node)
    }
}

impl FileSystem for Overlay {
    fn open(&self, path: &Path, flags: OFlag, mode: u32) -> io::Result<RawFd> {
        let mut state = self.state.lock();
        let path = state.tree.resolve(path, !flags.intersects(OFlag::O_NOFOLLOW | OFlag::O_EXCL))?;
        let (writes, plain) =
            (flags.intersects(OFlag::O_ACCMODE | OFlag::O_TRUNC), flags - OFlag::O_CREAT - OFlag::O_EXCL);
        let reopen = |found: &Found| Real.open(&found.system_path(), plain - OFlag::O_NOFOLLOW - OFlag::O_DIRECTORY, 0);
        let found = match state.tree.find(&path) {
            Ok(_) if flags.contains(OFlag::O_CREAT | OFlag::O_EXCL) => return Err(Errno::EEXIST.into()),
            Err(error) if error.kind() == io::ErrorKind::NotFound && flags.contains(OFlag::O_CREAT) => {
                state.tree.check_parent(&path)?;
                // Whoever makes a file may write to it, whatever its mode.
                let new = new_node(Kind::File, 0o600)?;
                let descriptor = reopen(&new)?;
                Real.change(&new.system_path(), true, Attribute::Mode(mode & !self.umask.load(Relaxed)))?;
                state.tree.set(&path, Some(new));
                changes::note_created(&path);
                state.names.insert(descriptor, path);
                return Ok(descriptor);
            }
            found => found?,
        };
        let stat = found.stat()?;
        let descriptor = match (stat.kind(), &found) {
            (libc::S_IFLNK, _) => Err(Errno::ELOOP.into()),
            (libc::S_IFDIR, _) if writes || flags.contains(OFlag::O_CREAT) => Err(Errno::EISDIR.into()),
            // Any folder will do for what a script can do with one's descriptor.
            (libc::S_IFDIR, _) => Real.open(Path::new("/"), plain, 0).inspect(|fd| _ = state.readers.remove(fd)),
            _ if flags.contains(OFlag::O_DIRECTORY) => Err(Errno::ENOTDIR.into()),
            (libc::S_IFREG, _) if writes => {
                found.check(AccessFlags::W_OK)?;
                reopen(&Found::Own(state.make_own(found, !flags.contains(OFlag::O_TRUNC))?))
            }
            (libc::S_IFREG, Found::Real(..)) => {
                reopen(&found).inspect(|fd| _ = state.readers.insert(*fd, identity(&stat.metadata)))
            }
            (libc::S_IFREG, Found::Own(_)) => reopen(&found),
            _ => {
                // Opening a pipe can block, and what is read from one is gone.
                drop(state);
                // An explored script's standard streams are the null device too, but what they carry matters.
                if (writes || stat.kind() == libc::S_IFIFO) && path != Path::new("/dev/null") {
                    findings::before_effect(|| Effect::UseDevice(path.display().to_string()));
                }
                return reopen(&found);
            }
        }?;
        if flags.contains(OFlag::O_TRUNC) {
            changes::note_written(&path);
        }
        state.names.insert(descriptor, path);
        Ok(descriptor)
    }

    fn close(&self, descriptor: RawFd) -> io::Result<()> {
        let mut state = self.state.lock();
        state.readers.remove(&descriptor);
        state.names.remove(&descriptor);
        Real.close(descriptor)
    }

    fn stat(&self, path: &Path, follow: bool) -> io::Result<Stat> {
        let stat = self.look_up(path, follow)?.stat()?;
        let state = self.state.lock();
        let others = state.linked.iter().filter_map(|name| state.tree.find(name).and_then(|found| found.stat()).ok());
        let names = others.filter(|other| identity(&other.metadata) == identity(&stat.metadata)).count();
        Ok(Stat { links: stat.links.max(names as u64), ..stat })
    }

    fn fstat(&self, file: &File) -> io::Result<Stat> {
        Real.fstat(file).map(|stat| Stat { links: stat.links.max(1), ..stat })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let tree = &self.state.lock().tree;
        tree.list(&tree.resolve(folder, true)?)
    }

    fn mkdir(&self, path: &Path, mode: u32) -> io::Result<()> {
        self.add(path, || new_node(Kind::Folder(None), mode & !self.umask.load(Relaxed)))
    }

    fn rmdir(&self, path: &Path) -> io::Result<()> {
        self.remove(path, true)
    }

    fn unlink(&self, path: &Path) -> io::Result<()> {
        self.remove(path, false)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let State { tree, names, .. } = &mut *self.state.lock();
        let (from, to) = (tree.resolve(from, false)?, tree.resolve(to, false)?);
        let found = tree.find(&from)?;
        if from == to {
            return Ok(());
        } else if to.starts_with(&from) {
            return Err(Errno::EINVAL.into());
        }
        tree.check_parent(&from)?;
        if tree.find(&to).is_ok() { check_replaceable(tree, &to, found.is_folder()) } else { tree.check_parent(&to) }?;
        changes::note_renamed(&from, &to, found.is_folder());
        for name in names.values_mut() {
            *name = changes::after_rename(std::mem::take(name), &from, &to);
        }
        tree.rename(&from, &to, found);
        Ok(())
    }

    fn link(&self, existing: &Path, path: &Path) -> io::Result<()> {
        let found = self.look_up(existing, false)?;
        self.add(path, || if found.is_folder() { Err(Errno::EPERM.into()) } else { Ok(found) })?;
        let State { tree, linked, .. } = &mut *self.state.lock();
        linked.extend([tree.resolve(existing, false)?, tree.resolve(path, false)?]);
        Ok(())
    }

    fn symlink(&self, target: &Path, path: &Path) -> io::Result<()> {
        self.add(path, || new_node(Kind::Link(target.into()), 0o777))
    }

    fn readlink(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.look_up(path, false)?.link_target().ok_or(Errno::EINVAL)?)
    }

    fn realpath(&self, path: &Path) -> io::Result<PathBuf> {
        let tree = &self.state.lock().tree;
        tree.resolve(path, true).and_then(|path| tree.find(&path).map(|_| path))
    }

    fn access(&self, path: &Path, mode: AccessFlags) -> io::Result<()> {
        self.look_up(path, true)?.check(mode)
    }

    fn statfs(&self, path: &Path) -> io::Result<Statfs> {
        Real.statfs(&self.look_up(path, true)?.system_path())
    }

    fn change(&self, path: &Path, follow: bool, attribute: Attribute) -> io::Result<()> {
        let path = self.state.lock().tree.resolve(path, follow)?;
        let found = self.look_up(&path, false)?;
        let is_folder = found.is_folder();
        Real.change_open(&self.owned(found)?.file, attribute)?;
        changes::note_attribute(&path, is_folder);
        Ok(())
    }

    fn change_open(&self, file: &File, attribute: Attribute) -> io::Result<()> {
        let (path, metadata) = (os::path_of(file), file.metadata()?);
        if self.state.lock().readers.contains_key(&file.as_raw_fd()) {
            self.owned(Found::Real(path, metadata))?;
        }
        // A folder's or a device's descriptor is still a real one.
        if !os::is_memory_file(file) {
            return Err(Errno::EPERM.into());
        }
        Real.change_open(file, attribute)?;
        if let Some(name) = self.state.lock().names.get(&file.as_raw_fd()) {
            changes::note_attribute(name, false);
        }
        Ok(())
    }

    fn set_umask(&self, mask: u32) -> u32 {
        self.umask.swap(mask & 0o777, Relaxed)
    }

    fn note_written(&self, descriptor: RawFd) {
        if let Some(name) = self.state.lock().names.get(&descriptor) {
            changes::note_written(name);
        }
    }

    fn chdir(&self, path: &Path) -> io::Result<()> {
        let tree = &mut self.state.lock().tree;
        let path = tree.resolve(path, true)?;
        if !tree.find(&path)?.is_folder() {
            return Err(Errno::ENOTDIR.into());
        }
        tree.cwd = path;
        Ok(())
    }

    fn cwd(&self) -> io::Result<PathBuf> {
        Ok(self.state.lock().tree.cwd.clone())
    }

    /// The same names in every run, or each would be an outcome of its own.
    fn mkdtemp(&self, prefix: &str) -> io::Result<PathBuf> {
        loop {
            let mut state = self.state.lock();
            state.temporary_folders += 1;
            let path = PathBuf::from(format!("{prefix}{:06}", state.temporary_folders));
            drop(state);
            match self.mkdir(&path, 0o700) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => return made.map(|()| path),
            }
        }
    }
}
