//! From its second document on, a browser forks renderers. That saves time, and changes nothing else.

use crate::common::{Shell, Tab, Witness, proc};
use nix::sys::signal::Signal;
use nix::unistd::{Pid, getpgid};

/// The one child that has no tab.
fn zygote(shell: &Shell, tabs: &[Tab]) -> i32 {
    let mut others = proc::children(shell.pid());
    others.retain(|pid| tabs.iter().all(|tab| tab.pid != *pid));
    assert_eq!(others.len(), 1);
    others[0]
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
fn a_traced_browser_starts_renderers_as_any_other_does() {
    let folder = crate::common::Folder::new();
    let mut shell = Shell::start(&["--trace", &folder.path("trace.json")]);
    assert_eq!([(); 2].map(|()| is_fork(shell.open("about:blank"))), [false, true]);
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
fn tabs_open_whatever_happens_to_the_zygote() {
    for signal in [Signal::SIGKILL, Signal::SIGSTOP] {
        let mut shell = Shell::start(&[]);
        let (witness, second) = (Witness::open(&mut shell), shell.open("about:blank"));
        let zygote = zygote(&shell, &[witness.0, second]);
        proc::signal(zygote, signal);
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
