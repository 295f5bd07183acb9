//! One run of the binary.

use super::{assert_mentions, binary, eventually};
use serde_json::Value;
use std::io::Write;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use tempfile::NamedTempFile;

pub fn tabscope(arguments: &[&str]) -> Command {
    with_plain_environment(Command::new(binary()), arguments)
}

/// The binary in a process that a line of `sh` has prepared, with `ulimit` for example.
pub fn tabscope_after(preparation: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{preparation} && exec \"$@\""), "sh"]).arg(binary());
    with_plain_environment(command, arguments)
}

fn with_plain_environment(mut command: Command, arguments: &[&str]) -> Command {
    for variable in ["RUST_LOG", "LANGUAGE", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"] {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C.UTF-8").args(arguments);
    command
}

#[track_caller]
pub fn run(arguments: &[&str]) -> Output {
    run_with_input(arguments, "")
}

#[track_caller]
pub fn run_with_input(arguments: &[&str], input: &str) -> Output {
    let mut process = Process::start(&mut tabscope(arguments));
    process.write(input);
    process.finish()
}

/// Killed when dropped. Its output goes to files, so it never waits for the test.
pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let stdout = NamedTempFile::new().unwrap();
        Process::spawn(command.stdout(stdout.reopen().unwrap()), stdout)
    }

    /// With a pipe for standard output.
    pub fn start_piped(command: &mut Command) -> (Process, ChildStdout) {
        let mut process = Process::spawn(command.stdout(Stdio::piped()), NamedTempFile::new().unwrap());
        let pipe = process.child.stdout.take().unwrap();
        (process, pipe)
    }

    fn spawn(command: &mut Command, stdout: NamedTempFile) -> Process {
        let stderr = NamedTempFile::new().unwrap();
        command.stdin(Stdio::piped()).stderr(stderr.reopen().unwrap());
        Process { child: command.spawn().expect("the binary starts"), stdout, stderr }
    }

    pub fn pid(&self) -> i32 {
        self.child.id() as i32
    }

    #[track_caller]
    pub fn write(&mut self, input: &str) {
        if let Err(error) = self.child.stdin.as_mut().unwrap().write_all(input.as_bytes()) {
            panic!("tabscope takes no more input: {error}\n{}", self.stderr());
        }
    }

    pub fn stdout(&self) -> String {
        read(&self.stdout)
    }

    pub fn stderr(&self) -> String {
        read(&self.stderr)
    }

    /// Ends its input, and waits.
    #[track_caller]
    pub fn finish(&mut self) -> Output {
        self.child.stdin = None;
        self.wait()
    }

    #[track_caller]
    pub fn wait(&mut self) -> Output {
        eventually("tabscope exits", || self.child.try_wait().unwrap().is_some());
        Output { status: self.child.wait().unwrap(), stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn read(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned()
}

#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        assert_eq!(self.status.code(), Some(code), "{}\nstdout: {}\nstderr: {}", self.status, self.stdout, self.stderr);
        self
    }

    /// Standard output has exactly these lines.
    #[track_caller]
    pub fn prints(self, lines: &[&str]) -> Output {
        assert_eq!(self.stdout.lines().collect::<Vec<_>>(), lines, "stderr: {}", self.stderr);
        self
    }

    /// Standard error has these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Output {
        assert_mentions(&self.stderr, words);
        self
    }

    #[track_caller]
    pub fn says_in_one_line(self, words: &str) -> Output {
        assert_eq!(self.stderr.lines().count(), 1, "{}", self.stderr);
        self.says(words)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
