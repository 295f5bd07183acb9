//! Many tabs, and too few descriptors or too little disk.

use crate::common::{
    Folder, Server, Shell, Tab, Witness, assert_mentions, eventually, level_off, proc, run, tabscope, tabscope_after,
};

#[test]
fn three_hundred_tabs_answer_under_1024_descriptors() {
    let mut shell = Shell::spawn(&mut tabscope_after("ulimit -n 1024", &Shell::arguments(&[])));
    let tabs: Vec<Tab> = (0..300).map(|_| shell.open("about:blank")).collect();
    for tab in &tabs {
        assert_eq!(shell.eval(*tab, &format!("new Promise((resolve) => setTimeout(resolve, 0, {tab}))")), tab.number);
    }
    assert_eq!(shell.tabs().iter().filter(|row| row["state"] == "running").count(), 300);
    shell.finish();
    tabs.iter().for_each(|tab| proc::wait_until_dead(tab.pid));
}

#[test]
fn with_no_descriptors_left_open_fails_and_open_tabs_go_on() {
    // Starting a tab takes descriptors at several steps, and each limit runs out at another.
    for limit in 40..44 {
        let mut shell = Shell::spawn(&mut tabscope_after(&format!("ulimit -n {limit}"), &Shell::arguments(&[])));
        let witness = Witness::open(&mut shell);
        let mut tabs = Vec::new();
        let failure = loop {
            let reply = shell.ask("open about:blank");
            if reply["ok"] == false {
                break reply;
            }
            tabs.push(Tab::of(&reply));
        };
        assert_mentions(failure["error"].to_string(), "too many open files");
        witness.assert_unharmed(&mut shell);
        for tab in tabs {
            assert_eq!(shell.eval(tab, "'alive'"), "alive");
            shell.ok(&format!("close {tab}"));
        }
        eventually("a tab opens again", || shell.ask("open about:blank")["ok"] == true);
        shell.finish();
    }
}

#[test]
fn one_tab_cannot_take_all_descriptors() {
    for hold in ["fetch('/never').catch(() => {})", "new WebSocket(`ws://${location.host}/never`)"] {
        let script = format!("onmessage = () => {{ for (let i = 0; i < 250; i++) {hold}; }}; postMessage('ready')");
        let server = Server::start(&[("/hold.js", script.as_str())]);
        let mut shell = Shell::spawn(&mut tabscope_after("ulimit -n 400", &Shell::arguments(&[])));
        let greedy = shell.open(&server.url("/"));
        let start = "workers = [new Worker('/hold.js'), new Worker('/hold.js')];
            await Promise.all(workers.map((worker) => new Promise((resolve) => (worker.onmessage = resolve))));
            workers.forEach((worker) => worker.postMessage('go'))";
        shell.eval(greedy, start);
        level_off("the number of connections", || server.requests_for("/never").len());
        let newcomer = shell.open(&server.url("/"));
        assert_eq!(shell.attempt(newcomer, "await fetch('/quick')"), "ok");
    }
}

#[test]
fn when_no_renderer_can_start_open_fails_with_the_cause() {
    let folder = Folder::new();
    for (variable, value, cause) in [
        ("TABSCOPE_RENDERER", folder.path("absent"), "no such file"),
        ("TABSCOPE_RENDERER", "/bin/false".into(), "exit"),
    ] {
        let mut shell = Shell::spawn(tabscope(&Shell::arguments(&[])).env(variable, value));
        for _ in 0..2 {
            assert_mentions(shell.error("open about:blank"), cause);
        }
        shell.finish();
    }
}

#[test]
fn a_full_disk_fails_the_command_that_needs_it() {
    let mut shell = Shell::start(&[]);
    let witness = Witness::open(&mut shell);
    assert_mentions(shell.error("screenshot 1 /dev/full"), "no space left");
    witness.assert_unharmed(&mut shell);
    run(&["run", "--trace", "/dev/full", "about:blank"]).says("no space left");
}
