//! Drives `tabscope shell --json`.

use super::{Output, Process, TIMEOUT, eventually, tabscope};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

/// Console lines with this text are counted and not kept.
pub const FLOOD: &str = "<flood>";

/// Displays as its number, for commands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tab {
    pub number: u64,
    pub pid: i32,
}

impl Tab {
    pub fn of(reply: &Value) -> Tab {
        let field = |name: &str| reply[name].as_u64().unwrap_or_else(|| panic!("no {name} in {reply}"));
        Tab { number: field("tab"), pid: field("pid") as i32 }
    }
}

impl std::fmt::Display for Tab {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.number)
    }
}

pub struct Shell {
    pub process: Process,
    /// Those that have arrived and that no test has taken.
    pub events: Vec<Value>,
    lines: Receiver<String>,
    flood_lines: Arc<AtomicUsize>,
    last_command: String,
}

impl Shell {
    /// So that a busy machine makes no tab unresponsive, the hang timeout is long unless one is given.
    pub fn arguments<'a>(options: &[&'a str]) -> Vec<&'a str> {
        let mut arguments = vec!["shell", "--json"];
        if !options.contains(&"--hang-timeout") {
            arguments.extend(["--hang-timeout", "80"]);
        }
        arguments.extend_from_slice(options);
        arguments
    }

    pub fn start(options: &[&str]) -> Shell {
        Shell::spawn(&mut tabscope(&Shell::arguments(options)))
    }

    pub fn spawn(command: &mut Command) -> Shell {
        let (process, stdout) = Process::start_piped(command);
        let ((sender, lines), flood_lines) = (channel(), Arc::new(AtomicUsize::new(0)));
        let counter = flood_lines.clone();
        std::thread::spawn(move || {
            for line in BufReader::new(stdout).lines().map_while(Result::ok) {
                if line.contains(FLOOD) && line.starts_with(r#"{"event":"console""#) {
                    counter.fetch_add(1, Relaxed);
                } else if sender.send(line).is_err() {
                    break;
                }
            }
        });
        Shell { process, events: Vec::new(), lines, flood_lines, last_command: String::new() }
    }

    pub fn pid(&self) -> i32 {
        self.process.pid()
    }

    pub fn flood_lines(&self) -> usize {
        self.flood_lines.load(Relaxed)
    }

    #[track_caller]
    pub fn send(&mut self, command: &str) {
        self.last_command = command.chars().take(300).collect();
        self.process.write(&format!("{command}\n"));
    }

    #[track_caller]
    fn read(&mut self, deadline: Instant, awaited: &str) -> Value {
        let time_left = deadline.checked_duration_since(Instant::now());
        let Some(line) = time_left.and_then(|time| self.lines.recv_timeout(time).ok()) else {
            let latest = &self.events[self.events.len().saturating_sub(10)..];
            panic!("no {awaited} after `{}`\nevents: {latest:?}\nstderr: {}", self.last_command, self.process.stderr());
        };
        serde_json::from_str(&line).unwrap_or_else(|error| panic!("stdout is not JSON ({error}): {line}"))
    }

    #[track_caller]
    pub fn reply(&mut self) -> Value {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let line = self.read(deadline, "reply");
            if line["ok"].is_boolean() {
                return line;
            }
            self.events.push(line);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> Value {
        self.send(command);
        self.reply()
    }

    #[track_caller]
    pub fn ok(&mut self, command: &str) -> Value {
        let reply = self.ask(command);
        assert!(reply["ok"] == true, "`{}` failed: {reply}", self.last_command);
        reply
    }

    #[track_caller]
    pub fn error(&mut self, command: &str) -> String {
        let reply = self.ask(command);
        assert!(reply["ok"] == false, "`{}` should have failed: {reply}", self.last_command);
        reply["error"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn open(&mut self, target: &str) -> Tab {
        Tab::of(&self.ok(&format!("open {target}")))
    }

    #[track_caller]
    pub fn eval(&mut self, tab: Tab, code: &str) -> Value {
        self.ok(&format!("eval {tab} {}", code.replace('\n', " ")))["value"].take()
    }

    /// "ok", or the name and message of what the statements throw. They may `await`.
    #[track_caller]
    pub fn attempt(&mut self, tab: Tab, statements: &str) -> String {
        let code = format!("(async () => {{ {statements} }})().then(() => 'ok', (e) => `${{e.name}}: ${{e.message}}`)");
        self.eval(tab, &code).as_str().unwrap().into()
    }

    /// With more patience than the shell has.
    #[track_caller]
    pub fn wait(&mut self, tab: Tab, expression: &str) {
        let mut reply = Value::Null;
        eventually(expression, || {
            reply = self.ask(&format!("wait {tab} {expression}"));
            !reply.to_string().contains("still not true")
        });
        assert!(reply["ok"] == true, "`{}` failed: {reply}", self.last_command);
    }

    /// Takes the tab's first event of that kind, and waits for one if need be.
    #[track_caller]
    pub fn event(&mut self, tab: Tab, kind: &str) -> Value {
        let is_wanted = |event: &Value| event["event"] == kind && event["tab"] == tab.number;
        if let Some(index) = self.events.iter().position(is_wanted) {
            return self.events.remove(index);
        }
        let (deadline, awaited) = (Instant::now() + TIMEOUT, format!("{kind} event of tab {tab}"));
        loop {
            let line = self.read(deadline, &awaited);
            assert!(line["event"].is_string(), "a reply to no command: {line}");
            if is_wanted(&line) {
                return line;
            }
            self.events.push(line);
        }
    }

    #[track_caller]
    pub fn console_line(&mut self, tab: Tab) -> String {
        self.event(tab, "console")["text"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn crash_reason(&mut self, tab: Tab) -> String {
        self.event(tab, "crashed")["reason"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn assert_no_event(&self, kind: &str) {
        let found: Vec<&Value> = self.events.iter().filter(|event| event["event"] == kind).collect();
        assert!(found.is_empty(), "unexpected events: {found:?}");
    }

    #[track_caller]
    pub fn tabs(&mut self) -> Vec<Value> {
        self.ok("ps")["tabs"].as_array().unwrap().clone()
    }

    /// The tab's row of `ps`.
    #[track_caller]
    pub fn listed(&mut self, tab: Tab) -> Value {
        self.tabs().into_iter().find(|row| row["tab"] == tab.number).expect("the tab is listed")
    }

    #[track_caller]
    pub fn wait_until_listed(&mut self, tab: Tab, field: &str, value: &str) {
        eventually(&format!("tab {tab} has the {field} {value}"), || self.listed(tab)[field] == value);
    }

    #[track_caller]
    pub fn finish(&mut self) -> Output {
        self.process.finish().exits(0)
    }
}
