//! `fs.watch`: libuv's `uv_fs_event_t`. The changes that poll finds become its tasks.

use crate::failure::or_failure;
use crate::files::changes::{Change, Notifier};
use crate::state::the_loop;
use mio::unix::SourceFd;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::messages::{Finding, Quiet};
use tabscope_protocol::schedule::Event;
use tabscope_protocol::trace::{Handover, Source};
use tabscope_protocol::{Id, trace};
use tabscope_runtime::engine::{Handle, Natives, Text, Value, call, to_js, undefined};
use tabscope_runtime::event_loop::{self, Plan};
use tabscope_runtime::findings;
use tabscope_runtime::scheduler::{Lane, Wait};

#[derive(Clone)]
struct Watcher {
    watch: i32,
    callback: Value,
    cause: Id,
    origin: Option<Arc<Event>>,
    changes_so_far: u32,
}

#[derive(Default)]
pub struct Watchers {
    /// Made for the first watcher, with the lane of its tasks: they keep the order of the changes.
    notifier: Option<(Notifier, Lane)>,
    by_handle: BTreeMap<Id, Watcher>,
}

impl Watchers {
    fn add_watch(&mut self, path: &Path) -> io::Result<i32> {
        let (notifier, _) = match &mut self.notifier {
            Some(existing) => existing,
            none => {
                let notifier = Notifier::new()?;
                if let Some(descriptor) = notifier.descriptor() {
                    // It needs only to end poll's wait, as the waker does.
                    the_loop().poll.register(&mut SourceFd(&descriptor), Id::NONE)?;
                }
                none.insert((notifier, Lane::Of(Id::next())))
            }
        };
        notifier.add(path)
    }

    fn stop(&mut self, handle: Id) {
        let Some(Watcher { watch, .. }) = self.by_handle.remove(&handle) else { return };
        let is_last = self.by_handle.values().all(|other| other.watch != watch);
        if let Some((notifier, _)) = self.notifier.as_mut().filter(|_| is_last) {
            notifier.remove(watch);
        }
    }
}

fn start(path: &Path, callback: Value) -> io::Result<Handle> {
    findings::note(Finding::QuietStepsMatter(Quiet::File));
    let watch = the_loop().watchers.change(|watchers| watchers.add_watch(path))?;
    let (handle, origin) = (Id::next(), Plan::origin(Kind::Watch));
    let watcher = Watcher { watch, callback, cause: trace::cause(), origin, changes_so_far: 0 };
    the_loop().watchers.change(|watchers| watchers.by_handle.insert(handle, watcher));
    Ok(Handle(handle))
}

fn queue_task(handle: Id, watcher: Watcher, change: &Change, lane: Lane) {
    let Watcher { callback, cause, mut origin, changes_so_far, .. } = watcher;
    // They all have one origin, and a schedule must tell them apart.
    if let Some(origin) = origin.as_mut() {
        Arc::make_mut(origin).name = origin.name.child(&Label::from(Kind::FileChange).spelling(), changes_so_far);
    }
    let outer = trace::set_cause(cause);
    let plan = Plan::on_behalf_of(origin, Source::Io, Kind::FileChange);
    trace::set_cause(outer);
    let kind = if change.is_rename() { "rename" } else { "change" };
    let name = change.name.as_ref().map(|name| name.to_string_lossy().into_owned());
    let steps = move |()| {
        if the_loop().watchers.read(|watchers| watchers.by_handle.contains_key(&handle)) {
            call(&callback, &undefined(), &[to_js(kind)?, to_js(name)?])?;
        }
        Ok(())
    };
    event_loop::wait_for(plan, Wait::Outside, lane, steps).redeem(Handover::Response, ());
}

/// Makes a task for each change that has happened, and each watcher of it.
pub fn collect() {
    the_loop().watchers.change(|Watchers { notifier, by_handle }| {
        let Some((notifier, lane)) = notifier else { return };
        for change in notifier.take_changes() {
            for (handle, watcher) in by_handle.iter_mut().filter(|(_, watcher)| watcher.watch == change.watch) {
                watcher.changes_so_far += 1;
                queue_task(*handle, watcher.clone(), &change, *lane);
            }
        }
    });
}

pub fn install(natives: &Natives) {
    natives.add("watch", |Text(path), callback: Value| or_failure(start(path.as_ref(), callback)));
    natives.add("unwatch", |Handle(handle)| the_loop().watchers.change(|watchers| watchers.stop(handle)));
    natives.add("matchesGlob", |Text(path), Text(pattern)| fast_glob::glob_match(pattern, path));
}
