//! What a renderer cannot do, and what it does not inherit. These need Landlock and seccomp.

use crate::common::{Folder, Shell, proc, run, tabscope, tabscope_after};
use serde_json::json;

#[test]
fn each_forbidden_thing_is_refused_inside_the_sandbox() {
    let report = run(&["sandbox-check"]).exits(0).json();
    assert!(report["seccomp"] == true, "{report}");
    for attempt in ["write_file", "socket", "exec", "fork", "signal"] {
        assert_eq!(report[attempt], "refused", "{attempt} in {report}");
    }
    assert_eq!(report["read_fonts"], "allowed");
    // Only Landlock tells one path from another. Without it, the user must be told.
    if report["landlock"] == true {
        assert_eq!(report["read_file"], "refused");
    } else {
        run(&["run", "about:blank", "about:blank"]).exits(0).says_in_one_line("Landlock");
    }
}

/// A container may have filters of its own, which every process inherits.
fn own_filters(shell: &Shell, pid: i32) -> u32 {
    let filters = |pid: i32| proc::status(pid, "Seccomp_filters").unwrap().parse::<u32>().unwrap();
    filters(pid) - filters(shell.pid())
}

#[test]
fn every_thread_of_a_tab_is_in_it() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:worker");
    shell.ok("wait 1");
    for thread in proc::threads(tab.pid) {
        assert_eq!(own_filters(&shell, thread), 1);
        assert_eq!(proc::status(thread, "NoNewPrivs").unwrap(), "1");
    }
    assert!(shell.listed(tab)["sandbox"].as_array().unwrap().contains(&json!("seccomp")));
}

#[test]
fn no_sandbox_turns_it_off_and_ps_says_so() {
    let mut shell = Shell::start(&["--no-sandbox"]);
    let tab = shell.open("about:blank");
    assert_eq!(own_filters(&shell, tab.pid), 0);
    assert_eq!(shell.listed(tab)["sandbox"], json!([]));
}

#[test]
fn the_environment_is_scrubbed() {
    let mut shell = Shell::spawn(tabscope(&Shell::arguments(&[])).env("TEST_API_TOKEN", "hunter2"));
    let tab = shell.open("about:blank");
    assert!(proc::environment(shell.pid()).contains("hunter2"));
    assert!(!proc::environment(tab.pid).contains("hunter2"));
}

#[test]
fn the_time_zone_survives_it() {
    let mut shell = Shell::spawn(tabscope(&Shell::arguments(&[])).env("TZ", "CST-8"));
    let tab = shell.open("about:blank");
    assert_eq!(shell.eval(tab, "new Date(0).getHours()"), 8);
}

#[test]
fn no_descriptor_is_inherited() {
    let folder = Folder::new();
    let (secret, trace) = (folder.write("secret.txt", "secret"), folder.path("trace.json"));
    let arguments = Shell::arguments(&["--trace", &trace]);
    let mut shell = Shell::spawn(&mut tabscope_after(&format!("exec 3<'{secret}' 9<'{secret}'"), &arguments));
    let tabs = [(); 3].map(|()| shell.open("about:blank"));

    let of_browser = proc::descriptors(shell.pid());
    assert!(of_browser.iter().any(|(_, target)| target.ends_with("secret.txt")));
    for tab in tabs {
        let of_tab = proc::descriptors(tab.pid);
        for (number, target) in &of_tab {
            let name = target.to_string_lossy();
            let is_its_own = name == "/dev/null" || name.contains("memfd:");
            assert!(is_its_own || of_browser.iter().all(|(_, held)| held != target), "{number} is {name}");
        }
        let count = |kind: &str| of_tab.iter().filter(|(_, target)| target.to_string_lossy().contains(kind)).count();
        assert!(count("socket:") == 1 && count("memfd:") <= 1, "{of_tab:?}");
    }
}
