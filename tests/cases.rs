//! One test for each file in `conformance/` and `races/`, so that adding a case takes no Rust.

mod common;

use common::{Folder, repository, run, setting};
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::LazyLock;

static CONFORMANCE: LazyLock<FixtureServer> = LazyLock::new(|| FixtureServer::start("conformance"));
static RACES: LazyLock<FixtureServer> = LazyLock::new(|| FixtureServer::start("races"));

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for suite in suites() {
        for case in programs_in(&format!("conformance/{suite}")).into_iter().flat_map(|file| Case::all(suite, file)) {
            let traced = case.clone();
            trials.push(trial(case.name(), move || case.check(&[])));
            trials.push(trial(format!("traced/{}", traced.name()), move || traced.check_traced()));
        }
    }
    for file in programs_in("races") {
        trials.push(trial(format!("races/{}", file.file_stem().unwrap().display()), move || check_race(&file)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: String, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, move || {
        check();
        Ok(())
    })
}

/// The folders of `conformance/` that hold recordings.
fn suites() -> BTreeSet<&'static str> {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let has_recordings = |folder: &PathBuf| entries(folder).any(|file| has_extension(&file, "expected"));
    let folders = entries(&repository().join("tests/conformance")).filter(has_recordings);
    folders.map(|folder| &*folder.file_name().unwrap().to_string_lossy().into_owned().leak()).collect()
}

fn programs_in(folder: &str) -> BTreeSet<PathBuf> {
    let files = fs::read_dir(repository().join("tests").join(folder)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| ["html", "js", "mjs"].iter().any(|wanted| has_extension(file, wanted))).collect()
}

fn has_extension(file: &Path, wanted: &str) -> bool {
    file.extension().is_some_and(|extension| extension == wanted)
}

fn read(file: PathBuf) -> String {
    fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

#[derive(Clone)]
struct Case {
    suite: &'static str,
    file: PathBuf,
    node10: bool,
}

impl Case {
    fn all(suite: &'static str, file: PathBuf) -> Vec<Case> {
        let legacy = Case { suite, file: file.clone(), node10: true };
        let mut cases = vec![Case { suite, file, node10: false }];
        if legacy.expected().exists() {
            cases.push(legacy);
        }
        cases
    }

    fn name(&self) -> String {
        format!("{}/{}", self.suite, self.expected().file_stem().unwrap().display())
    }

    fn expected(&self) -> PathBuf {
        self.file.with_extension(if self.node10 { "node10.expected" } else { "expected" })
    }

    fn check(&self, options: &[&str]) {
        let (command, target) = if has_extension(&self.file, "html") {
            ("run", format!("{}/{}/{}", CONFORMANCE.origin, self.suite, self.file.file_name().unwrap().display()))
        } else {
            ("node", self.file.display().to_string())
        };
        let mut arguments = vec![command];
        if self.node10 {
            arguments.extend(["--semantics", "node10"]);
        }
        arguments.extend_from_slice(options);
        arguments.push(&target);
        let output = run(&arguments).exits(0);
        let expected = read(self.expected());
        for (number, (printed, recorded)) in (1..).zip(output.stdout.lines().zip(expected.lines())) {
            assert_eq!(printed, recorded, "line {number}; stderr: {}", output.stderr);
        }
        assert_eq!(output.stdout, expected, "stderr: {}", output.stderr);
    }

    /// Watching changes no order.
    fn check_traced(&self) {
        let folder = Folder::new();
        let file = folder.path("trace.json");
        self.check(&["--trace", &file, "--instrument"]);
        let trace: Value = serde_json::from_str(&read(file.into())).unwrap();
        let events = trace.get("traceEvents").unwrap_or(&trace).as_array().unwrap();
        assert!(events.iter().any(|event| event["cat"] == "task"), "the trace has no task");
    }
}

/// `explore` finds exactly the listed outcomes, and each token replays its own.
fn check_race(file: &Path) {
    let is_page = has_extension(file, "html");
    let target = if is_page {
        format!("{}/{}", RACES.origin, file.file_name().unwrap().display())
    } else {
        file.display().to_string()
    };
    let mut arguments = vec!["explore", "--json", "--timeout", "80"];
    if !is_page {
        arguments.push("--node");
    }
    arguments.push(&target);

    let mut listed: Vec<Vec<String>> = serde_json::from_str(&read(file.with_extension("outcomes.json"))).unwrap();
    let report = run(&arguments).exits(i32::from(listed.len() > 1)).json();
    let console = |outcome: &Value| -> Vec<String> { serde_json::from_value(outcome["console"].clone()).unwrap() };
    let outcomes = report["outcomes"].as_array().unwrap();
    let mut found: Vec<Vec<String>> = outcomes.iter().map(console).collect();
    found.sort();
    listed.sort();
    assert_eq!(found, listed);
    assert_eq!(report["exhausted"], true);

    for outcome in outcomes {
        let token = outcome["schedule"].as_str().unwrap();
        assert!(!token.is_empty() && !token.starts_with('-'), "{token:?} would not pass as an argument");
        for _ in 0..setting("TABSCOPE_REPLAYS", 3) {
            let replay = run(&[if is_page { "run" } else { "node" }, "--schedule", token, &target]).exits(0);
            assert_eq!(replay.stdout.lines().collect::<Vec<_>>(), console(outcome), "with --schedule {token}");
        }
    }
}

/// It serves until its standard input closes, which the end of this process brings about.
struct FixtureServer {
    origin: String,
    _process: Child,
}

impl FixtureServer {
    fn start(folder: &str) -> FixtureServer {
        let tests = repository().join("tests");
        let mut command = Command::new("python3");
        command.arg(tests.join("conformance/fixture_server.py")).arg(tests.join(folder));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("python3 starts");
        let first_line = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok).next();
        FixtureServer { origin: first_line.unwrap_or_default(), _process: process }
    }
}
