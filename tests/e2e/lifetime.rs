//! No renderer outlives the browser, however that ends and whatever the renderer is doing.

use crate::common::{Process, Shell, eventually, proc, tabscope};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use std::os::unix::process::CommandExt;

/// An idle, a spinning and a stopped tab, in a process group as a terminal would give them.
fn start() -> (Shell, Vec<i32>) {
    let mut shell = Shell::spawn(tabscope(&Shell::arguments(&[])).process_group(0));
    for _ in 0..3 {
        shell.open("about:blank");
    }
    shell.ok("hang 2");
    shell.ok("kill 3 SIGSTOP");
    let children = proc::children(shell.pid());
    assert!(children.len() >= 3);
    (shell, children)
}

fn press_ctrl_c(group: i32) {
    killpg(Pid::from_raw(group), Signal::SIGINT).unwrap();
}

#[test]
fn the_end_of_input() {
    let (mut shell, children) = start();
    shell.finish();
    children.into_iter().for_each(proc::wait_until_dead);
}

#[test]
fn ctrl_c_in_the_shell() {
    let (mut shell, children) = start();
    press_ctrl_c(shell.pid());
    shell.process.wait();
    children.into_iter().for_each(proc::wait_until_dead);
}

#[test]
fn a_signal_to_the_browser() {
    for signal in [Signal::SIGKILL, Signal::SIGTERM] {
        let (mut shell, children) = start();
        proc::signal(shell.pid(), signal);
        shell.process.wait();
        children.into_iter().for_each(proc::wait_until_dead);
    }
}

#[test]
fn ctrl_c_in_run() {
    let page = "data:text/html,<script>console.log('spinning');for(;;);</script>";
    let mut process = Process::start(tabscope(&["run", "--timeout", "1000", page]).process_group(0));
    eventually("the page runs", || !process.stdout().is_empty());
    let children = proc::children(process.pid());
    press_ctrl_c(process.pid());
    let output = process.wait();
    assert!(!output.status.success() && !output.stderr.contains("crashed"), "{output:?}");
    children.into_iter().for_each(proc::wait_until_dead);
}

#[test]
fn a_browser_killed_while_its_renderers_start() {
    for _ in 0..10 {
        let mut process = Process::start(&mut tabscope(&["run", "about:ticker", "about:ticker", "about:ticker"]));
        let mut children = Vec::new();
        eventually("a renderer starts", || {
            children = proc::children(process.pid());
            !children.is_empty()
        });
        proc::signal(process.pid(), Signal::SIGKILL);
        process.wait();
        children.into_iter().for_each(proc::wait_until_dead);
    }
}
