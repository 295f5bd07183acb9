//! Tells one loop what happens to the files that it watches. The kernel knows that of real files. The overlay
//! reports its own changes here, in the kernel's terms, so that a replay sees what the explored run saw.

use super::files;
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify, WatchDescriptor};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use tabscope_runtime::browser::settings;

/// Those that libuv asks for.
const WATCHED: AddWatchFlags = AddWatchFlags::IN_ATTRIB
    .union(AddWatchFlags::IN_CREATE)
    .union(AddWatchFlags::IN_MODIFY)
    .union(AddWatchFlags::IN_DELETE)
    .union(AddWatchFlags::IN_DELETE_SELF)
    .union(AddWatchFlags::IN_MOVE_SELF)
    .union(AddWatchFlags::IN_MOVE);

static JOURNALS: Mutex<Vec<Weak<Mutex<Journal>>>> = Mutex::new(Vec::new());

#[derive(PartialEq)]
pub struct Change {
    /// All who watch one file have the same.
    pub watch: i32,
    mask: AddWatchFlags,
    /// Of an entry in the watched folder. None is the watched file or folder itself.
    pub name: Option<OsString>,
}

impl Change {
    /// libuv calls it that unless only a file's contents or attributes have changed.
    pub fn is_rename(&self) -> bool {
        !(AddWatchFlags::IN_ATTRIB | AddWatchFlags::IN_MODIFY).contains(self.mask)
    }
}

#[derive(Default)]
pub struct Journal {
    watched: BTreeMap<PathBuf, i32>,
    last_watch: i32,
    unread: Vec<Change>,
}

pub enum Notifier {
    Kernel(Inotify, BTreeMap<i32, WatchDescriptor>),
    Overlay(Arc<Mutex<Journal>>),
}

impl Notifier {
    pub fn new() -> io::Result<Notifier> {
        if !settings().is_trial {
            let inotify = Inotify::init(InitFlags::IN_CLOEXEC | InitFlags::IN_NONBLOCK)?;
            return Ok(Notifier::Kernel(inotify, BTreeMap::new()));
        }
        let journal = Arc::<Mutex<Journal>>::default();
        JOURNALS.lock().push(Arc::downgrade(&journal));
        Ok(Notifier::Overlay(journal))
    }

    /// What becomes readable when there are changes.
    pub fn descriptor(&self) -> Option<RawFd> {
        if let Notifier::Kernel(inotify, _) = self { Some(inotify.as_fd().as_raw_fd()) } else { None }
    }

    pub fn add(&mut self, path: &Path) -> io::Result<i32> {
        match self {
            Notifier::Kernel(inotify, watches) => {
                let watch = inotify.add_watch(path, WATCHED)?;
                watches.insert(watch.as_raw(), watch);
                Ok(watch.as_raw())
            }
            Notifier::Overlay(journal) => {
                let path = files().realpath(path)?;
                let Journal { watched, last_watch, .. } = &mut *journal.lock();
                *last_watch += 1;
                Ok(*watched.entry(path).or_insert(*last_watch))
            }
        }
    }

    pub fn remove(&mut self, watch: i32) {
        match self {
            Notifier::Kernel(inotify, watches) => _ = watches.remove(&watch).map(|watch| inotify.rm_watch(watch)),
            Notifier::Overlay(journal) => journal.lock().watched.retain(|_, other| *other != watch),
        }
    }

    pub fn take_changes(&self) -> Vec<Change> {
        match self {
            Notifier::Kernel(inotify, _) => std::iter::from_fn(|| inotify.read_events().ok())
                .flatten()
                .map(|event| Change { watch: event.wd.as_raw(), mask: event.mask, name: event.name })
                .collect(),
            Notifier::Overlay(journal) => std::mem::take(&mut journal.lock().unread),
        }
    }
}

impl Journal {
    fn tell(&mut self, watched: &Path, mask: AddWatchFlags, name: Option<&OsStr>) {
        let Some(&watch) = self.watched.get(watched) else { return };
        let change = Change { watch, mask, name: name.map(OsStr::to_os_string) };
        // The kernel merges a change with an equal one just before it.
        if self.unread.last() != Some(&change) {
            self.unread.push(change);
        }
    }

    fn tell_folder(&mut self, path: &Path, mask: AddWatchFlags) {
        if let Some(folder) = path.parent() {
            self.tell(folder, mask, path.file_name());
        }
    }

    /// The file has lost its name, and so its watch ends.
    fn tell_of_end(&mut self, path: &Path, is_folder: bool) {
        if !is_folder {
            self.tell(path, AddWatchFlags::IN_ATTRIB, None);
        }
        self.tell(path, AddWatchFlags::IN_DELETE_SELF, None);
        self.tell(path, AddWatchFlags::IN_IGNORED, None);
        self.watched.remove(path);
    }
}

fn in_each_journal(write: impl Fn(&mut Journal)) {
    for journal in JOURNALS.lock().iter().filter_map(Weak::upgrade) {
        write(&mut journal.lock());
    }
}

pub(super) fn note_created(path: &Path) {
    in_each_journal(|journal| journal.tell_folder(path, AddWatchFlags::IN_CREATE));
}

pub(super) fn note_removed(path: &Path, is_folder: bool) {
    in_each_journal(|journal| {
        journal.tell_of_end(path, is_folder);
        journal.tell_folder(path, AddWatchFlags::IN_DELETE);
    });
}

pub(super) fn note_renamed(from: &Path, to: &Path, is_folder: bool) {
    in_each_journal(|journal| {
        journal.tell_folder(from, AddWatchFlags::IN_MOVED_FROM);
        journal.tell_folder(to, AddWatchFlags::IN_MOVED_TO);
        journal.tell(from, AddWatchFlags::IN_MOVE_SELF, None);
        journal.tell_of_end(to, is_folder);
        let watched = std::mem::take(&mut journal.watched);
        journal.watched = watched.into_iter().map(|(path, watch)| (after_rename(path, from, to), watch)).collect();
    });
}

pub(super) fn note_written(path: &Path) {
    note_changed(path, AddWatchFlags::IN_MODIFY);
}

pub(super) fn note_attribute(path: &Path, is_folder: bool) {
    let kind = if is_folder { AddWatchFlags::IN_ISDIR } else { AddWatchFlags::empty() };
    note_changed(path, AddWatchFlags::IN_ATTRIB | kind);
}

fn note_changed(path: &Path, mask: AddWatchFlags) {
    in_each_journal(|journal| {
        journal.tell_folder(path, mask);
        journal.tell(path, mask, None);
    });
}

pub(super) fn after_rename(path: PathBuf, from: &Path, to: &Path) -> PathBuf {
    let moved: Option<PathBuf> = path.strip_prefix(from).ok().map(|inner| to.iter().chain(inner).collect());
    moved.unwrap_or(path)
}
