//! From its second document on, the shell forks renderers. That saves time, and changes nothing else.

use crate::common::{Shell, Tab, Witness, eventually, proc};
use nix::sys::signal::Signal;
use nix::unistd::{Pid, getpgid};

/// The two children that have no tab. Only the spare has threads.
fn zygote_and_spare(shell: &Shell, tabs: &[Tab]) -> (i32, i32) {
    let mut others = Vec::new();
    eventually("the zygote and a spare are up", || {
        others = proc::children(shell.pid());
        others.retain(|pid| tabs.iter().all(|tab| tab.pid != *pid));
        others.sort_by_key(|pid| proc::threads(*pid).len());
        others.len() == 2 && proc::threads(others[1]).len() > 1
    });
    (others[0], others[1])
}

fn is_fork(tab: Tab) -> bool {
    std::fs::read_to_string(format!("/proc/{}/cmdline", tab.pid)).unwrap().contains("forking")
}

#[test]
fn one_tab_has_one_process() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    shell.ok("wait 1");
    assert_eq!(proc::children(shell.pid()), [tab.pid]);
}

#[test]
fn a_fork_is_a_child_like_any_other() {
    let mut shell = Shell::start(&[]);
    let [fresh, forks @ ..] = [(); 3].map(|()| shell.open("about:blank"));
    assert!(!is_fork(fresh));
    for fork in forks {
        assert!(is_fork(fork));
        for field in ["Name", "PPid", "Seccomp_filters", "NoNewPrivs", "SigBlk"] {
            assert_eq!(proc::status(fork.pid, field), proc::status(fresh.pid, field), "{field}");
        }
        assert_eq!(proc::thread_names(fork.pid), proc::thread_names(fresh.pid));
        assert_eq!(shell.listed(fork)["sandbox"], shell.listed(fresh)["sandbox"]);
        assert_eq!(getpgid(Some(Pid::from_raw(fork.pid))).unwrap().as_raw(), fork.pid);
        // With the zygote's socket it could order renderers, or pose as the zygote.
        let kinds = |tab: Tab| {
            let targets = proc::descriptors(tab.pid).into_iter().map(|(_, target)| target.display().to_string());
            targets.map(|target| target.split(':').next().unwrap().to_string()).collect::<Vec<_>>()
        };
        assert_eq!(kinds(fork), kinds(fresh));
    }
    let [first, second] = forks.map(|fork| shell.eval(fork, "[Math.random(), crypto.randomUUID()]"));
    assert!(first[0] != second[0] && first[1] != second[1], "{first} and {second}");
}

#[test]
fn a_fork_lays_text_out_alike() {
    let mut shell = Shell::start(&[]);
    let page = "data:text/html;charset=utf-8,<b>bold</b><code>code</code><span>事件循环</span><button>Go</button>";
    let tabs = [(); 2].map(|()| shell.open(page));
    let [fresh, fork] = tabs.map(|tab| shell.eval(tab, "[...document.body.children].map((it) => it.offsetWidth)"));
    assert_eq!(fresh, fork);
}

#[test]
fn tabs_open_whatever_befalls_the_zygote_and_the_spare() {
    for signal in [Signal::SIGKILL, Signal::SIGSTOP] {
        let mut shell = Shell::start(&[]);
        let (witness, second) = (Witness::open(&mut shell), shell.open("about:blank"));
        let (zygote, spare) = zygote_and_spare(&shell, &[witness.0, second]);
        proc::signal(zygote, signal);
        proc::signal(spare, Signal::SIGKILL);
        proc::wait_until_gone(spare);
        for _ in 0..2 {
            let tab = shell.open("about:blank");
            assert_eq!(shell.eval(tab, "1"), 1);
        }
        proc::wait_until_gone(zygote);
        assert_eq!(shell.eval(second, "2"), 2);
        witness.assert_unharmed(&mut shell);
        shell.assert_no_event("crashed");
    }
}
