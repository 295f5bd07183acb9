//! The folder through which a search, the test's processes and their browsers speak. Each process appends lines of
//! JSON to a file of its own, so nothing is lost when one is killed.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tabscope_protocol::schedule::Schedule;

/// The environment variable that names the folder.
pub const FOLDER: &str = "TABSCOPE_SCHEDULES";
pub const ORDERS: &str = "orders.json";

/// What the browsers of one run are to do.
#[derive(Serialize, Deserialize)]
pub struct Orders {
    /// By the test's name. Others run in the natural order.
    pub schedules: BTreeMap<u32, Schedule>,
    /// How late an action may be.
    pub lateness: Duration,
    pub wants_traces: bool,
}

/// What `hook.cjs` writes.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DriverLine {
    /// A test, with its title.
    Begin(String),
    /// With its error.
    End(Option<String>),
    Call(ApiCall),
    Returned(String),
}

#[derive(Deserialize)]
pub struct ApiCall {
    pub id: String,
    /// Such as `locator.click`, and `click`.
    pub name: String,
    pub method: String,
    /// The user's stack. Empty for a call that Playwright makes by itself.
    pub sites: Vec<String>,
    /// In milliseconds; 0 for none.
    pub timeout: f64,
    pub sleep: Option<f64>,
}

pub fn driver_file(folder: &Path, pid: i32) -> PathBuf {
    folder.join(format!("driver-{pid}.jsonl"))
}

pub fn browser_file(folder: &Path, pid: u32) -> PathBuf {
    folder.join(format!("browser-{pid}.jsonl"))
}

pub fn trace_beside(browser_file: &Path) -> PathBuf {
    browser_file.with_extension("trace")
}

/// Reads a file that may still be growing, or may not be there yet.
pub struct Tail {
    path: PathBuf,
    file: Option<BufReader<File>>,
    line: String,
}

impl Tail {
    pub fn new(path: PathBuf) -> Tail {
        Tail { path, file: None, line: String::new() }
    }

    /// The whole lines that have come since the last call.
    pub fn read<T: DeserializeOwned>(&mut self) -> Vec<T> {
        self.file = self.file.take().or_else(|| File::open(&self.path).ok().map(BufReader::new));
        let mut lines = Vec::new();
        while self.file.as_mut().is_some_and(|file| file.read_line(&mut self.line).is_ok()) && self.line.ends_with('\n')
        {
            lines.extend(serde_json::from_str(&std::mem::take(&mut self.line)).ok());
        }
        lines
    }
}
