//! One run of the user's command, and what each of its tests did.

use super::exchange::{self, DriverLine, Orders, Tail};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use tabscope_browser::{Result, os};
use tabscope_explore::flaky::{Note, TestRun, TestVerdict};
use tabscope_protocol::os::Deadline;
use tabscope_words::{Phrase, say};
use tempfile::TempDir;

/// How long a command gets to end its servers and browsers after SIGINT.
const GRACE: Duration = Duration::from_secs(5);
const LINES_OF_OUTPUT: usize = 20;

pub enum Happening {
    Exited(i32),
    Interrupted,
}

pub type Happenings = (crossbeam_channel::Sender<Happening>, crossbeam_channel::Receiver<Happening>);

pub enum Ending {
    Exited(i32),
    Interrupted,
    TimedOut,
}

pub struct CommandRun {
    folder: TempDir,
    pub ending: Ending,
}

impl CommandRun {
    /// With `is_shown`, the command has the user's standard output and error.
    pub fn new(
        words: &[String],
        orders: &Orders,
        is_shown: bool,
        deadline: Deadline,
        (sender, happenings): &Happenings,
    ) -> Result<CommandRun> {
        let folder = tempfile::Builder::new().prefix("tabscope-").tempdir()?;
        let hook = folder.path().join("hook.cjs");
        fs::write(&hook, include_str!("hook.cjs"))?;
        fs::write(folder.path().join(exchange::ORDERS), serde_json::to_vec(orders).map_err(Phrase::verbatim)?)?;
        let options = std::env::var("NODE_OPTIONS").unwrap_or_default();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).process_group(0).env(exchange::FOLDER, folder.path());
        command.env("NODE_OPTIONS", format!("--require {} {options}", serde_json::json!(hook)));
        // Its report would otherwise be served, and the command would not end.
        command.env("PLAYWRIGHT_HTML_OPEN", "never");
        if !is_shown {
            let output = File::create(folder.path().join("output"))?;
            command.stdout(output.try_clone()?).stderr(output);
        }
        let mut child = os::spawn_with_usual_signals(&mut command)
            .map_err(|error| say!("tests.cannot-run", program = words[0], error))?;
        let (group, sender) = (Pid::from_raw(child.id() as i32), sender.clone());
        std::thread::spawn(move || {
            let code = child.wait().map_or(1, |status| status.code().unwrap_or(128 + status.signal().unwrap_or(0)));
            sender.send(Happening::Exited(code))
        });
        let ending = match deadline.wait(|left| happenings.recv_timeout(left).ok()) {
            Some(Happening::Exited(code)) => Ending::Exited(code),
            other => {
                killpg(group, Signal::SIGINT).ok();
                happenings.recv_timeout(GRACE).ok();
                other.map_or(Ending::TimedOut, |_| Ending::Interrupted)
            }
        };
        killpg(group, Signal::SIGKILL).ok();
        Ok(CommandRun { folder, ending })
    }

    fn files(&self, prefix: &str) -> Vec<PathBuf> {
        let is_wanted = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(prefix) && name.ends_with(".jsonl")
        };
        let entries = fs::read_dir(self.folder.path()).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_wanted).collect();
        // A test that is retried counts as it first went.
        files.sort_by_cached_key(|path| fs::metadata(path).and_then(|it| it.modified()).ok());
        files
    }

    pub fn has_used_a_browser(&self) -> bool {
        !self.files("browser-").is_empty()
    }

    pub fn last_output(&self) -> Vec<String> {
        let output = fs::read(self.folder.path().join("output")).unwrap_or_default();
        let lines: Vec<String> = String::from_utf8_lossy(&output).lines().map(String::from).collect();
        lines[lines.len().saturating_sub(LINES_OF_OUTPUT)..].to_vec()
    }

    /// What each test's browser noted, with that browser's file.
    fn notes(&self) -> BTreeMap<String, (PathBuf, Vec<Note>)> {
        let mut all = BTreeMap::new();
        for file in self.files("browser-") {
            let mut title = String::new();
            for note in Tail::new(file.clone()).read() {
                if let Note::Test(next) = &note {
                    title.clone_from(next);
                }
                let (first, notes) = all.entry(title.clone()).or_insert_with(|| (file.clone(), Vec::new()));
                notes.extend((*first == file || title.is_empty()).then_some(note));
            }
        }
        all
    }

    fn verdicts(&self) -> Vec<(String, TestVerdict)> {
        let mut all: Vec<(String, TestVerdict)> = Vec::new();
        for file in self.files("driver-") {
            let mut running = None;
            for line in Tail::new(file).read() {
                match line {
                    DriverLine::Begin(title) => running = all.iter().all(|(known, _)| *known != title).then_some(title),
                    DriverLine::End(error) => all.extend(
                        running.take().map(|title| (title, error.map_or(TestVerdict::Passed, TestVerdict::Failed))),
                    ),
                    _ => {}
                }
            }
        }
        all
    }

    /// A command that runs no test of Playwright's runner is one test, with the empty title.
    pub fn tests(&self) -> Vec<(String, TestRun)> {
        let (mut notes, mut verdicts) = (self.notes(), self.verdicts());
        if let (true, Ending::Exited(code)) = (verdicts.is_empty(), &self.ending) {
            let output = self.last_output();
            let start = output.iter().position(|line| line.contains("Error")).unwrap_or(0);
            let error = || format!("{}\n{}", say!("process.exit-code", code = *code), output[start..].join("\n"));
            verdicts.push((String::new(), if *code == 0 { TestVerdict::Passed } else { TestVerdict::Failed(error()) }));
        }
        let mut run =
            |title: &str, verdict| TestRun::new(verdict, notes.remove(title).map(|it| it.1).unwrap_or_default());
        verdicts.into_iter().map(|(title, verdict)| (title.clone(), run(&title, verdict))).collect()
    }

    /// That of the browser in which the test ran.
    pub fn copy_trace(&self, title: &str, to: &Path) -> Result<()> {
        let from = self.notes().get(title).map(|(file, _)| exchange::trace_beside(file)).unwrap_or_default();
        fs::copy(from, to).map(drop).map_err(|error| say!("tests.no-trace", file = to.display().to_string(), error))
    }
}
