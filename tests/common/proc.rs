//! What the kernel says about a process, so that no test has to take tabscope's word for it.

use super::eventually;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::fs;
use std::path::PathBuf;

pub fn signal(pid: i32, signal: Signal) {
    kill(Pid::from_raw(pid), signal).unwrap();
}

/// A line of /proc/PID/status. None once the process has been reaped.
pub fn status(pid: i32, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.strip_prefix(':')?.trim().into()))
}

/// Not even as a zombie.
#[track_caller]
pub fn wait_until_gone(pid: i32) {
    eventually(&format!("process {pid} is gone"), || status(pid, "State").is_none());
}

/// An orphan's zombie is for init to reap, and a container's init may not.
#[track_caller]
pub fn wait_until_dead(pid: i32) {
    eventually(&format!("process {pid} is dead"), || status(pid, "State").is_none_or(|state| state.starts_with('Z')));
}

/// Zombies included.
pub fn children(parent: i32) -> Vec<i32> {
    let parent = Some(parent.to_string());
    numbered_entries("/proc").into_iter().filter(|pid| status(*pid, "PPid") == parent).collect()
}

pub fn threads(pid: i32) -> Vec<i32> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

pub fn thread_names(pid: i32) -> Vec<String> {
    threads(pid).into_iter().filter_map(|thread| status(thread, "Name")).collect()
}

/// Each open descriptor, and what it leads to.
pub fn descriptors(pid: i32) -> Vec<(i32, PathBuf)> {
    let target = |number: i32| Some((number, fs::read_link(format!("/proc/{pid}/fd/{number}")).ok()?));
    numbered_entries(&format!("/proc/{pid}/fd")).into_iter().filter_map(target).collect()
}

pub fn environment(pid: i32) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/environ")).unwrap()).replace('\0', "\n")
}

/// Resident memory that no file backs.
pub fn heap_bytes(pid: i32) -> usize {
    status(pid, "RssAnon").unwrap().trim_end_matches(" kB").parse::<usize>().unwrap() << 10
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
