//! What `ps` shows of a process, and how the user ends one.

use crate::process::{Kind, Process, is_deadly, supervisor};
use crate::{Browser, Result, os};
use nix::sys::signal::Signal;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;
use tabscope_protocol::TabId;
use tabscope_protocol::messages::Sandbox;
use tabscope_words::say;

#[derive(Clone, Copy, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Job {
    Browser,
    Network,
    Renderer,
    Node,
    Zygote,
    /// A renderer whose document is still on its way.
    Spare,
}

#[derive(Serialize)]
pub struct ProcessListing {
    pub pid: u32,
    pub kind: Job,
    /// The one that a renderer is locked to.
    pub site: Option<String>,
    pub tabs: BTreeSet<TabId>,
    pub memory: u64,
    /// Seconds of processor time, since it started.
    pub cpu: f64,
    pub threads: Vec<String>,
    pub sandbox: Vec<&'static str>,
}

impl ProcessListing {
    fn new(pid: u32, kind: Job, sandbox: Sandbox) -> ProcessListing {
        let (memory, cpu) = (os::memory_of(pid).unwrap_or(0), os::cpu_seconds_of(pid).unwrap_or(0.0));
        let (threads, sandbox) = (os::threads_of(pid), sandbox.layers());
        ProcessListing { pid, kind, site: None, tabs: BTreeSet::new(), memory, cpu, threads, sandbox }
    }

    fn of_child(process: &Process) -> ProcessListing {
        let (documents, sandbox) = (process.documents(), process.state().sandbox.unwrap_or_default());
        let (kind, site) = match (process.kind, documents.first()) {
            (Kind::Renderer, Some(document)) => (Job::Renderer, Some(document.site().into())),
            (Kind::Renderer, None) => (Job::Spare, None),
            _ => (Job::Node, None),
        };
        let tabs = documents.iter().map(|document| document.tab_id).collect();
        ProcessListing { site, tabs, ..ProcessListing::new(process.pid, kind, sandbox) }
    }
}

impl Browser {
    /// With those of its guests.
    fn children(self: &Arc<Self>) -> Vec<Arc<Process>> {
        self.with_guests().iter().flat_map(|browser| supervisor::processes_of(browser.id)).collect()
    }

    /// Signals a renderer, a script or the network process, and never a process that is not this browser's.
    pub fn kill_process(self: &Arc<Self>, pid: u32, signal: Signal) -> Result<()> {
        let network = &self.options.network_process;
        if network.listing().is_some_and(|(own, _)| own == pid) {
            return network.kill(signal);
        }
        let process = self.children().into_iter().find(|process| process.pid == pid);
        let process = process.ok_or_else(|| say!("shell.no-process", pid))?;
        if process.signal(signal) && is_deadly(signal) {
            process.wait_until_gone();
        }
        Ok(())
    }

    /// All that are running, from this one on.
    pub fn processes(self: &Arc<Self>) -> Vec<ProcessListing> {
        let own = ProcessListing::new(std::process::id(), Job::Browser, Sandbox::default());
        let network = self
            .options
            .network_process
            .listing()
            .map(|(pid, sandbox)| ProcessListing::new(pid, Job::Network, sandbox));
        let zygote = self.options.zygote.pid().map(|pid| ProcessListing::new(pid, Job::Zygote, Sandbox::default()));
        let mut children = self.children();
        children.sort_by_key(|process| process.id);
        [own]
            .into_iter()
            .chain(network)
            .chain(zygote)
            .chain(children.iter().map(|it| ProcessListing::of_child(it)))
            .collect()
    }
}
