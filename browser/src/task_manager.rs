//! What `ps` shows of a process.

use crate::process::{Kind, Process, supervisor};
use crate::{Browser, os};
use serde::Serialize;
use std::collections::BTreeSet;
use tabscope_protocol::TabId;
use tabscope_protocol::messages::Sandbox;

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
    pub sandbox: Vec<&'static str>,
}

impl ProcessListing {
    fn new(pid: u32, kind: Job, sandbox: Sandbox) -> ProcessListing {
        let (memory, cpu) = (os::memory_of(pid).unwrap_or(0), os::cpu_seconds_of(pid).unwrap_or(0.0));
        ProcessListing { pid, kind, site: None, tabs: BTreeSet::new(), memory, cpu, sandbox: sandbox.layers() }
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
    /// All that are running, from this one on.
    pub fn processes(&self) -> Vec<ProcessListing> {
        let own = ProcessListing::new(std::process::id(), Job::Browser, Sandbox::default());
        let network = self
            .options
            .network_process
            .listing()
            .map(|(pid, sandbox)| ProcessListing::new(pid, Job::Network, sandbox));
        let zygote = self.options.zygote.pid().map(|pid| ProcessListing::new(pid, Job::Zygote, Sandbox::default()));
        let mut children = supervisor::processes_of(self.id);
        children.sort_by_key(|process| process.id);
        [own]
            .into_iter()
            .chain(network)
            .chain(zygote)
            .chain(children.iter().map(|it| ProcessListing::of_child(it)))
            .collect()
    }
}
