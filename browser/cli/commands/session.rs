//! Carries out the shell's commands.

use super::line::{Command, Line, TabCommand};
use crate::messages::MessagesSink;
use crate::output::{self, Stream};
use crate::saving::{self, FileKind};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::collector::{self, Attachment};
use tabscope_browser::{Browser, COMMAND_TIMEOUT, Listing, Move, ProcessListing, Result, Tab, Target};
use tabscope_protocol::TabId;
use tabscope_protocol::messages::{Command as PageCommand, Reply, RunPlan};
use tabscope_protocol::os::Deadline;
use tabscope_trace::FileSink;
use tabscope_words::say;

pub enum Outcome {
    Done,
    Opened {
        tab: TabId,
        pid: u32,
        loaded: bool,
    },
    /// JSON, or None for undefined.
    Value(Option<String>),
    Tabs(Vec<Listing>, Vec<ProcessListing>),
    Saved(PathBuf),
    Help,
    Quit,
}

pub struct Session {
    pub browser: Arc<Browser>,
    /// How long to wait for a tab that is working.
    timeout: Option<Duration>,
    /// Where `messages on` prints, and how wide.
    pub messages_to: (Stream, usize),
    messages: Mutex<Option<Attachment>>,
    trace: Mutex<Option<(Attachment, PathBuf)>>,
}

pub fn attach_trace_file(browser: &Browser, path: &Path, may_be_empty: bool) -> Result<Attachment> {
    saving::check(path, FileKind::Trace)?;
    collector::attach(browser.id, FileSink::new(path, may_be_empty))
}

impl Session {
    pub fn new(browser: Arc<Browser>, timeout: Option<Duration>) -> Session {
        let messages_to = (Stream::Err, output::columns(Stream::Err).unwrap_or(200));
        Session { browser, timeout, messages_to, messages: Mutex::default(), trace: Mutex::default() }
    }

    pub fn run_line(&self, text: &str) -> Result<Outcome> {
        self.perform(Line::parse(text)?.command)
    }

    pub fn perform(&self, command: Command) -> Result<Outcome> {
        match command {
            Command::Open(target) => return self.open(Target::parse(not_standard_input(&target)?)?),
            Command::OpenNode { words, node10 } => {
                return self.open(Target::Node(Target::node(
                    not_standard_input(&words[0])?,
                    words[1..].into(),
                    node10,
                )?));
            }
            Command::Tab(tab, command) => {
                let (tab, browser) = self.browser.find_tab(tab)?;
                return self.on_tab(&browser, &tab, command);
            }
            Command::List => {
                let mut tabs: Vec<_> = self.browser.with_guests().iter().flat_map(|browser| browser.tabs()).collect();
                tabs.sort_by_key(|tab| tab.id);
                return Ok(Outcome::Tabs(tabs.iter().map(|tab| tab.listing()).collect(), self.browser.processes()));
            }
            Command::KillNetwork(signal) => self.browser.options.network_process.kill(signal)?,
            Command::KillProcess(pid, signal) => self.browser.kill_process(pid, signal)?,
            Command::Messages(on) => {
                let mut messages = self.messages.lock();
                messages.take().map(collector::detach).transpose()?;
                let sink = || MessagesSink::new(self.messages_to.0, self.messages_to.1);
                *messages = on.then(|| collector::attach(self.browser.id, sink())).transpose()?;
            }
            Command::StartTrace(path) => self.start_trace(path, true)?,
            Command::StopTrace => {
                let recording = self.trace.lock().take();
                let (attachment, path) = recording.ok_or_else(|| say!("shell.not-recording"))?;
                collector::detach(attachment)?.iter().for_each(output::complain);
                return Ok(Outcome::Saved(path));
            }
            Command::Sleep(duration) => std::thread::sleep(duration),
            Command::Help => return Ok(Outcome::Help),
            Command::Quit => return Ok(Outcome::Quit),
        }
        Ok(Outcome::Done)
    }

    pub fn start_trace(&self, path: PathBuf, may_be_empty: bool) -> Result<()> {
        let mut trace = self.trace.lock();
        if trace.is_some() {
            return Err(say!("shell.recording"));
        }
        *trace = Some((attach_trace_file(&self.browser, &path, may_be_empty)?, path));
        Ok(())
    }

    pub fn open(&self, target: Target) -> Result<Outcome> {
        arrival(&*self.browser.open(target, RunPlan::default())?)
    }

    fn on_tab(&self, browser: &Arc<Browser>, tab: &Arc<Tab>, command: TabCommand) -> Result<Outcome> {
        let go = |to| browser.navigate(tab, to).and_then(|()| arrival(tab));
        match command {
            TabCommand::Goto(target) => return go(Move::Go(Target::parse(not_standard_input(&target)?)?)),
            TabCommand::Traverse(delta) => return go(Move::Traverse(delta)),
            TabCommand::Page(command @ PageCommand::Eval(_)) => {
                let reply = tab.ask(command, self.timeout)?;
                return Ok(Outcome::Value(if let Reply::Json(json) = reply { Some(json.0) } else { None }));
            }
            TabCommand::Page(command) => drop(tab.ask(command, self.timeout)?),
            TabCommand::Answer(text) => tab.answer_dialog(text)?,
            TabCommand::Screenshot(path) => {
                return saving::write(&path, FileKind::Png, &tab.picture(true)?).map(|()| Outcome::Saved(path));
            }
            TabCommand::Close => browser.close(std::slice::from_ref(tab)),
            TabCommand::Kill(signal) => tab.kill(signal),
            TabCommand::Crash => tab.crash()?,
            TabCommand::Hang(duration) => tab.hang(duration)?,
        }
        Ok(Outcome::Done)
    }
}

fn arrival(tab: &Tab) -> Result<Outcome> {
    let loaded = tab.wait_for_load(Deadline::after(COMMAND_TIMEOUT))?;
    Ok(Outcome::Opened { tab: tab.id, pid: tab.document().pid(), loaded })
}

fn not_standard_input(target: &str) -> Result<&str> {
    Some(target).filter(|target| *target != "-").ok_or_else(|| say!("shell.standard-input"))
}
