//! Carries out the shell's commands, for the prompt, scripts, lessons and the inspector alike.

use super::command::{Command, Line, TabCommand};
use crate::output::{self, Stream, describe};
use crate::tabs::{Browser, Listing, Move, PATIENCE, Tab};
use crate::target::Target;
use crate::trace::{self, Attachment, FileSink, MessagesSink};
use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tabscope_protocol::messages::{Command as PageCommand, Reply, RunPlan};

pub enum Outcome {
    Done,
    Opened {
        tab: u32,
        pid: u32,
        loaded: bool,
    },
    /// JSON, or None for undefined.
    Value(Option<String>),
    Tabs(Vec<Listing>),
    Saved(PathBuf),
    Help,
    Quit,
}

pub struct Session {
    pub browser: Arc<Browser>,
    /// How long to wait for a tab that is working.
    patience: Option<Duration>,
    /// Where `messages on` prints, and how wide.
    pub messages_to: (Stream, usize),
    messages: Mutex<Option<Attachment>>,
    trace: Mutex<Option<(Attachment, PathBuf)>>,
}

pub fn save_screenshot(tab: &Tab, path: &Path) -> Result<()> {
    let png = tab.picture(true)?;
    std::fs::write(path, png).map_err(|error| anyhow!("cannot write {}: {}", path.display(), describe(&error)))
}

impl Session {
    pub fn new(browser: Arc<Browser>, patience: Option<Duration>) -> Session {
        let messages_to = (Stream::Err, output::columns(Stream::Err).unwrap_or(200));
        Session { browser, patience, messages_to, messages: Mutex::default(), trace: Mutex::default() }
    }

    pub fn run_line(&self, text: &str) -> Result<Outcome> {
        self.execute(Line::parse(text).map_err(anyhow::Error::msg)?)
    }

    pub fn execute(&self, line: Line) -> Result<Outcome> {
        self.perform(line.command)
    }

    pub fn perform(&self, command: Command) -> Result<Outcome> {
        match command {
            Command::Open(target) => return self.open(target_of(&target)?),
            Command::OpenNode { words, node10 } => {
                ensure!(words[0] != "-", "the shell's standard input holds its commands, not a script");
                return self.open(Target::Node(Target::node(&words[0], words[1..].into(), node10)?));
            }
            Command::Tab(tab, command) => return self.on_tab(&self.browser.tab(tab)?, command),
            Command::List => return Ok(Outcome::Tabs(self.browser.tabs().iter().map(|tab| tab.listing()).collect())),
            Command::Messages(on) => {
                let mut messages = self.messages.lock();
                messages.take().map(trace::detach).transpose()?;
                let sink = || MessagesSink::new(self.messages_to.0, self.messages_to.1);
                *messages = on.then(|| trace::attach(self.browser.number, sink())).transpose()?;
            }
            Command::StartTrace(path) => {
                let mut trace = self.trace.lock();
                ensure!(trace.is_none(), "a trace is being recorded; `trace stop` saves it");
                *trace = Some((trace::attach(self.browser.number, FileSink::create(&path)?)?, path));
            }
            Command::StopTrace => {
                let (attachment, path) =
                    self.trace.lock().take().context("no trace is being recorded; `trace start FILE` starts one")?;
                return trace::detach(attachment).map(|()| Outcome::Saved(path));
            }
            Command::Sleep(duration) => std::thread::sleep(duration),
            Command::Help => return Ok(Outcome::Help),
            Command::Quit => return Ok(Outcome::Quit),
        }
        Ok(Outcome::Done)
    }

    pub fn open(&self, target: Target) -> Result<Outcome> {
        self.arrival(&*self.browser.open(target, RunPlan::default())?)
    }

    fn arrival(&self, tab: &Tab) -> Result<Outcome> {
        let loaded = tab.wait_for_load(Some(Instant::now() + PATIENCE))?;
        Ok(Outcome::Opened { tab: tab.id, pid: tab.child().pid, loaded })
    }

    fn on_tab(&self, tab: &Arc<Tab>, command: TabCommand) -> Result<Outcome> {
        let go = |to| self.browser.navigate(tab, to).and_then(|()| self.arrival(tab));
        match command {
            TabCommand::Goto(target) => return go(Move::Go(target_of(&target)?)),
            TabCommand::Traverse(delta) => return go(Move::Traverse(delta)),
            TabCommand::Page(command) => {
                let has_value = matches!(command, PageCommand::Eval(_));
                match tab.ask(command, self.patience)? {
                    Reply::Text(json) if has_value => return Ok(Outcome::Value(Some(json))),
                    _ if has_value => return Ok(Outcome::Value(None)),
                    _ => {}
                }
            }
            TabCommand::Answer(text) => tab.answer_dialog(text)?,
            TabCommand::Screenshot(path) => return save_screenshot(tab, &path).map(|()| Outcome::Saved(path)),
            TabCommand::Close => self.browser.close(std::slice::from_ref(tab)),
            TabCommand::Kill(signal) => tab.kill(signal),
            TabCommand::Crash => tab.crash()?,
            TabCommand::Hang(duration) => tab.hang(duration)?,
        }
        Ok(Outcome::Done)
    }
}

fn target_of(text: &str) -> Result<Target> {
    ensure!(text != "-", "the shell's standard input holds its commands, not a page");
    Target::parse(text)
}
