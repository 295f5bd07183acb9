//! A renderer that dies is reported once, with its reason, and takes nothing with it.

use crate::common::{Shell, Tab, Witness, assert_mentions, proc};
use nix::sys::signal::Signal;

fn check(reason: &str, fault: impl FnOnce(&mut Shell, Tab)) {
    let mut shell = Shell::start(&[]);
    let witness = Witness::open(&mut shell);
    let victim = shell.open("data:text/html,<title>Victim</title>");
    fault(&mut shell, victim);

    assert_mentions(shell.crash_reason(victim), reason);
    proc::wait_until_gone(victim.pid);
    witness.assert_unharmed(&mut shell);
    assert_eq!(shell.listed(victim)["state"], "crashed");
    for command in ["eval 2 1", "click 2 p", "type 2 p a", "press 2 a", "wait 2"] {
        assert_mentions(shell.error(command), "crashed");
    }

    let revived = Tab::of(&shell.ok("reload 2"));
    assert_ne!(revived.pid, victim.pid);
    assert_eq!(shell.eval(revived, "document.title"), "Victim");
    assert_eq!(shell.listed(revived)["state"], "running");
    shell.assert_no_event("crashed");
    shell.finish();
}

#[test]
fn a_fault() {
    check("SIGSEGV", |shell, _| _ = shell.ok("crash 2"));
}

#[test]
fn kill_sends_sigkill_unless_told_otherwise() {
    check("SIGKILL", |shell, _| _ = shell.ok("kill 2"));
    check("SIGTERM", |shell, _| _ = shell.ok("kill 2 SIGTERM"));
    check("SIGABRT", |shell, _| _ = shell.ok("kill 2 ABRT"));
}

#[test]
fn a_signal_from_outside() {
    for signal in [Signal::SIGKILL, Signal::SIGSEGV, Signal::SIGBUS, Signal::SIGTERM] {
        check(signal.as_str(), |_, victim| proc::signal(victim.pid, signal));
    }
}

#[test]
fn a_kill_while_it_spins_or_is_stopped() {
    for stall in ["hang 2", "kill 2 SIGSTOP"] {
        check("SIGKILL", |shell, _| {
            shell.ok(stall);
            shell.ok("kill 2");
        });
    }
}

#[test]
fn a_command_under_way_gets_an_error() {
    check("SIGKILL", |shell, victim| {
        shell.send("eval 2 new Promise(() => console.log('asked'))");
        assert_eq!(shell.console_line(victim), "asked");
        proc::signal(victim.pid, Signal::SIGKILL);
        assert_eq!(shell.reply()["ok"], false);
    });
}

#[test]
fn a_crashed_tab_can_be_killed_again_sent_elsewhere_and_closed() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.ok("kill 1");
    shell.crash_reason(tab);
    shell.ok("kill 1");
    shell.ok("goto 1 data:text/html,<title>Elsewhere</title>");
    assert_eq!(shell.eval(tab, "document.title"), "Elsewhere");
    shell.ok("kill 1");
    shell.crash_reason(tab);
    shell.ok("close 1");
    assert!(shell.tabs().is_empty());
    shell.assert_no_event("crashed");
}

#[test]
fn a_harmless_signal_is_no_crash() {
    let mut shell = Shell::start(&[]);
    let witness = Witness::open(&mut shell);
    shell.ok("kill 1 SIGWINCH");
    witness.assert_unharmed(&mut shell);
    shell.assert_no_event("crashed");
}
