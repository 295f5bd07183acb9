//! A renderer that spins or is stopped is reported, and delays no one.

use crate::common::{Shell, Tab, Witness, assert_mentions, proc};
use nix::sys::signal::Signal;

fn stall(how: impl FnOnce(&mut Shell, Tab)) -> (Shell, Witness, Tab) {
    let mut shell = Shell::start(&["--hang-timeout", "2"]);
    let witness = Witness::open(&mut shell);
    let victim = shell.open("about:blank");
    shell.ok(&format!("wait {victim}"));
    how(&mut shell, victim);
    witness.assert_unharmed(&mut shell);
    shell.event(victim, "unresponsive");
    assert_eq!(shell.listed(victim)["state"], "unresponsive");
    witness.assert_unharmed(&mut shell);
    (shell, witness, victim)
}

fn assert_recovers(shell: &mut Shell, tab: Tab) {
    shell.event(tab, "responsive");
    assert_eq!(shell.listed(tab)["state"], "running");
    assert_eq!(shell.eval(tab, "'back'"), "back");
    assert_eq!(shell.listed(tab)["pid"], tab.pid);
}

#[test]
fn a_task_that_spins_can_be_closed_by_force() {
    let (mut shell, witness, victim) = stall(|shell, _| _ = shell.ok("hang 2"));
    assert_mentions(shell.error("eval 2 1"), "unresponsive");
    shell.ok("close 2");
    proc::wait_until_gone(victim.pid);
    witness.assert_unharmed(&mut shell);
    assert_eq!(shell.tabs().len(), 1);
    shell.assert_no_event("crashed");
}

#[test]
fn endless_microtasks_can_be_reloaded() {
    let starve = "eval 2 (function again() { queueMicrotask(again); })()";
    let (mut shell, _, victim) = stall(|shell, _| _ = shell.ask(starve));
    let fresh = Tab::of(&shell.ok("reload 2"));
    assert_eq!(shell.eval(fresh, "1"), 1);
    assert_eq!(shell.listed(fresh)["state"], "running");
    proc::wait_until_gone(victim.pid);
    shell.assert_no_event("crashed");
}

#[test]
fn a_long_task_ends_in_responsive() {
    let mut shell = Shell::start(&["--hang-timeout", "2"]);
    let tab = shell.open("about:blank");
    shell.ok("hang 1 4");
    shell.event(tab, "unresponsive");
    assert_recovers(&mut shell, tab);
}

#[test]
fn a_stopped_tab_recovers_when_it_is_continued() {
    let (mut shell, _, victim) = stall(|_, victim| proc::signal(victim.pid, Signal::SIGSTOP));
    assert_mentions(shell.error("eval 2 1"), "unresponsive");
    shell.ok("kill 2 SIGCONT");
    assert_recovers(&mut shell, victim);
}

#[test]
fn a_stopped_tab_can_be_closed() {
    let (mut shell, _, victim) = stall(|shell, _| _ = shell.ok("kill 2 SIGSTOP"));
    shell.ok("close 2");
    proc::wait_until_gone(victim.pid);
}

#[test]
fn open_replies_for_a_page_that_never_finishes_loading() {
    let mut shell = Shell::start(&["--hang-timeout", "1"]);
    let tab = shell.open("data:text/html,<script>for(;;);</script>");
    shell.event(tab, "unresponsive");
    shell.finish();
    proc::wait_until_gone(tab.pid);
}

#[test]
fn a_tab_that_spins_in_unload_is_closed_by_force() {
    let mut shell = Shell::start(&["--hang-timeout", "2"]);
    let tab = shell.open("data:text/html,<script>onunload=()=>{for(;;);}</script>");
    shell.ok("close 1");
    proc::wait_until_gone(tab.pid);
    assert!(shell.tabs().is_empty());
}

#[test]
fn waiting_is_not_hanging() {
    let mut shell = Shell::start(&["--hang-timeout", "2"]);
    let tab = shell.open("about:blank");
    assert_eq!(shell.eval(tab, "new Promise((resolve) => setTimeout(resolve, 3000, 'patient'))"), "patient");
    shell.assert_no_event("unresponsive");
}
