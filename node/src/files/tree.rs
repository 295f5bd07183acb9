//! The overlay's tree: the real files, and over them the names that a run has added, moved or removed.
//! Nothing here writes to a real file.

use super::Stat;
use crate::os;
use nix::errno::Errno;
use nix::unistd::{AccessFlags, access};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, FileTimes, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// As in Linux.
const MOST_LINKS: usize = 40;

/// A file, folder or link that exists only in memory. `file` holds its contents, permissions and times.
pub(super) struct Node {
    pub file: File,
    pub kind: Kind,
}

pub(super) enum Kind {
    File,
    /// With the real folder whose entries show through, if it is a copy.
    Folder(Option<PathBuf>),
    Link(PathBuf),
}

#[derive(Clone)]
pub(super) enum Found {
    Real(PathBuf, Metadata),
    Own(Arc<Node>),
}

/// A real file's device and inode.
pub(super) type Identity = (u64, u64);

pub(super) fn identity(metadata: &Metadata) -> Identity {
    (metadata.dev(), metadata.ino())
}

impl Found {
    pub fn stat(&self) -> io::Result<Stat> {
        let node = match self {
            Found::Real(_, metadata) => return Ok(metadata.clone().into()),
            Found::Own(node) => node,
        };
        let kind = match node.kind {
            Kind::File => libc::S_IFREG,
            Kind::Folder(_) => libc::S_IFDIR,
            Kind::Link(_) => libc::S_IFLNK,
        };
        let metadata = node.file.metadata()?;
        Ok(Stat { mode: metadata.mode() & !libc::S_IFMT | kind, links: 1, metadata })
    }

    pub fn is_folder(&self) -> bool {
        self.stat().is_ok_and(|stat| stat.kind() == libc::S_IFDIR)
    }

    pub fn link_target(&self) -> Option<PathBuf> {
        match self {
            Found::Real(path, metadata) => metadata.is_symlink().then(|| fs::read_link(path).ok())?,
            Found::Own(node) => {
                if let Kind::Link(target) = &node.kind {
                    Some(target.clone())
                } else {
                    None
                }
            }
        }
    }

    fn real_folder(&self) -> Option<&Path> {
        match self {
            Found::Real(path, _) => Some(path),
            Found::Own(node) => {
                if let Kind::Folder(real) = &node.kind {
                    real.as_deref()
                } else {
                    None
                }
            }
        }
    }

    /// A path by which the kernel reaches it.
    pub fn system_path(&self) -> PathBuf {
        match self {
            Found::Real(path, _) => path.clone(),
            Found::Own(node) => os::path_of(&node.file),
        }
    }

    pub fn check(&self, mode: AccessFlags) -> io::Result<()> {
        Ok(access(&self.system_path(), mode)?)
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub cwd: PathBuf,
    /// By resolved path. None is a name that has been removed.
    names: BTreeMap<PathBuf, Option<Found>>,
    /// What stands in for each real file that has been changed, under all its names.
    copies: BTreeMap<Identity, Arc<Node>>,
}

impl Tree {
    /// Takes a resolved path.
    pub fn find(&self, path: &Path) -> io::Result<Found> {
        let nearest =
            path.ancestors().find_map(|ancestor| Some((path.strip_prefix(ancestor).ok()?, self.names.get(ancestor)?)));
        let real: PathBuf = match nearest {
            None => path.into(),
            Some((rest, Some(own @ Found::Own(_)))) if rest.as_os_str().is_empty() => return Ok(own.clone()),
            Some((rest, found)) => {
                found.as_ref().and_then(Found::real_folder).ok_or(Errno::ENOENT)?.iter().chain(rest).collect()
            }
        };
        let metadata = if os::is_kernel_path(&real) { fs::metadata(&real) } else { fs::symlink_metadata(&real) }?;
        Ok(self.copies.get(&identity(&metadata)).cloned().map_or(Found::Real(real, metadata), Found::Own))
    }

    /// Makes a path absolute, with no links, dots or files among its folders. Its last part need not exist.
    pub fn resolve(&self, path: &Path, follow_last: bool) -> io::Result<PathBuf> {
        if path.as_os_str().is_empty() {
            return Err(Errno::ENOENT.into());
        }
        let parts =
            |path: &Path| -> Vec<PathBuf> { path.components().rev().map(|part| Path::new(&part).into()).collect() };
        let (mut resolved, mut left, mut links) = (self.cwd.clone(), parts(path), 0);
        let names_a_folder = path.as_os_str().as_encoded_bytes().ends_with(b"/");
        while let Some(part) = left.pop() {
            match part.components().next() {
                Some(Component::ParentDir) => _ = resolved.pop(),
                Some(Component::CurDir) => {}
                _ => resolved.push(part),
            }
            let found = match self.find(&resolved) {
                Err(error) if left.is_empty() && error.kind() == io::ErrorKind::NotFound => break,
                found => found?,
            };
            let is_folder_needed = !left.is_empty() || names_a_folder;
            match found.link_target().filter(|_| follow_last || is_folder_needed) {
                Some(_) if links == MOST_LINKS => return Err(Errno::ELOOP.into()),
                Some(target) => {
                    links += 1;
                    resolved.pop();
                    left.extend(parts(&target));
                }
                None if is_folder_needed && !found.is_folder() => return Err(Errno::ENOTDIR.into()),
                None => {}
            }
        }
        Ok(resolved)
    }

    pub fn look_up(&self, path: &Path, follow_last: bool) -> io::Result<Found> {
        self.find(&self.resolve(path, follow_last)?)
    }

    fn paths_under(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.names.range(folder.to_path_buf()..).map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }

    pub fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let found = self.find(folder)?;
        if !found.is_folder() {
            return Err(Errno::ENOTDIR.into());
        }
        let real = found.real_folder().map(fs::read_dir).transpose()?.into_iter().flatten();
        let mut names = real.map(|entry| Ok(entry?.file_name())).collect::<io::Result<BTreeSet<_>>>()?;
        for path in self.paths_under(folder).filter(|path| path.parent() == Some(folder)) {
            let name = path.file_name().unwrap_or_default();
            _ = if self.names[path].is_some() { names.insert(name.into()) } else { names.remove(name) };
        }
        Ok(names.into_iter().collect())
    }

    /// Whether the script may add or remove this name.
    pub fn check_parent(&self, path: &Path) -> io::Result<()> {
        self.find(path.parent().ok_or(Errno::EBUSY)?)?.check(AccessFlags::W_OK | AccessFlags::X_OK)
    }

    /// Gives what has been changed under the name until now, by paths within it.
    pub fn set(&mut self, path: &Path, found: Option<Found>) -> Vec<(PathBuf, Option<Found>)> {
        let inside: Vec<PathBuf> = self.paths_under(path).filter(|inner| *inner != path).cloned().collect();
        let taken =
            inside.iter().filter_map(|inner| Some((inner.strip_prefix(path).ok()?.into(), self.names.remove(inner)?)));
        let taken = taken.collect();
        self.names.insert(path.into(), found);
        taken
    }

    pub fn rename(&mut self, from: &Path, to: &Path, found: Found) {
        let inside = self.set(from, None);
        self.set(to, Some(found));
        self.names.extend(inside.into_iter().map(|(inner, found)| (to.join(inner), found)));
        if let Ok(inner) = self.cwd.strip_prefix(from) {
            self.cwd = to.iter().chain(inner).collect();
        }
    }

    /// From now on the copy stands for the real file.
    pub fn copy(&mut self, path: &Path, metadata: &Metadata, with_contents: bool) -> io::Result<Arc<Node>> {
        let mut file = os::memory_file()?;
        if with_contents && metadata.is_file() {
            io::copy(&mut File::open(path)?, &mut file)?;
        }
        file.set_times(FileTimes::new().set_accessed(metadata.accessed()?).set_modified(metadata.modified()?))?;
        // Only root can give a file away.
        fchown(&file, Some(metadata.uid()), Some(metadata.gid())).ok();
        file.set_permissions(metadata.permissions())?;
        let kind = match metadata.file_type() {
            kind if kind.is_dir() => Kind::Folder(Some(path.into())),
            kind if kind.is_symlink() => Kind::Link(fs::read_link(path)?),
            _ => Kind::File,
        };
        let node = Arc::new(Node { file, kind });
        self.copies.insert(identity(metadata), node.clone());
        Ok(node)
    }
}
