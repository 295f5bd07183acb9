//! `tabscope run`: its targets, options and exit codes.

use crate::common::{Folder, Output, Process, Server, assert_mentions, eventually, run, run_with_input, tabscope};

const TICKING: &str = "count = 0; setInterval(() => console.log(++count), 100)";

fn run_script(options: &[&str], script: &str) -> Output {
    run_with_input(&[&["run", "-"][..], options].concat(), script)
}

#[test]
fn only_log_info_and_debug_reach_standard_output() {
    let script = "for (const level of ['log', 'warn', 'info', 'error', 'debug']) console[level](`a ${level}`)";
    run_script(&[], script).exits(0).prints(&["a log", "a info", "a debug"]).says("a warn").says("a error");
}

#[test]
fn a_line_is_printed_while_the_page_still_runs() {
    let page = "data:text/html,<script>console.log('early');setTimeout(()=>{},1e9)</script>";
    let process = Process::start(&mut tabscope(&["run", "--timeout", "1000", page]));
    eventually("the line is printed", || process.stdout() == "early\n");
}

#[test]
fn with_several_tabs_each_line_names_its_tab() {
    let folder = Folder::new();
    let (first, second) = (folder.write("a.js", r"console.log('a\nb')"), folder.write("c.js", "console.log('c')"));
    let output = run(&["run", &first, &second]).exits(0);
    let mut lines: Vec<&str> = output.stdout.lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, ["[tab 1] a", "[tab 1] b", "[tab 2] c"]);
}

#[test]
fn every_kind_of_target_loads() {
    let (page, folder) = ("<script>console.log('here')</script>", Folder::new());
    let server = Server::start(&[("/page.html", page)]);
    for target in [
        folder.write("page.html", page),
        folder.url("page.html"),
        folder.write("script.js", "console.log('here')"),
        folder.write("module.mjs", "console.log(await 'here')"),
        format!("data:text/html,{page}"),
        server.url("/page.html"),
        format!("{}/page.html", server.address),
    ] {
        run(&["run", &target]).exits(0).prints(&["here"]);
    }
    run_with_input(&["run", "-"], page).exits(0).prints(&["here"]);
    Process::start(tabscope(&["run", "script.js"]).current_dir(folder.path(""))).finish().exits(0).prints(&["here"]);
}

#[test]
fn a_snippet_is_a_classic_sloppy_script() {
    let script = "undeclared = 1; var declared = 2; console.log(this === window, window.undeclared, window.declared)";
    run_script(&[], script).exits(0).prints(&["true 1 2"]);
}

#[test]
fn the_built_in_pages_run() {
    assert!(!run(&["run", "--virtual-time", "--for", "5", "about:ticker"]).exits(0).stdout.is_empty());
    assert!(!run(&["run", "--fail-on-error", "about:fetch"]).exits(0).stdout.is_empty());
    let output = run(&["run", "about:worker"]).exits(0);
    assert_mentions(output.stdout + output.stderr.as_str(), "document is not defined");
}

#[test]
fn timers_requests_frames_and_workers_keep_a_tab_from_idling() {
    let page = "<script>
        setTimeout(async () => {
          await fetch('/data');
          requestAnimationFrame(() => requestIdleCallback(() => {
            new Worker('/worker.js').onmessage = (event) => console.log(event.data);
          }));
        }, 30);
        </script>";
    let server = Server::start(&[("/", page), ("/worker.js", "setTimeout(() => postMessage('last'), 30)")]);
    run(&["run", &server.url("/")]).exits(0).prints(&["last"]);
}

#[test]
fn a_waiting_worker_an_open_port_and_an_unread_body_do_not() {
    let page = "<script>
        worker = new Worker('/worker.js');
        channel = new MessageChannel();
        channel.port1.onmessage = () => {};
        fetch('/endless').then((response) => console.log((kept = response).status));
        </script>";
    let server = Server::start(&[("/", page), ("/worker.js", "onmessage = () => {}")]);
    run(&["run", &server.url("/")]).exits(0).prints(&["200"]);
}

#[test]
fn an_uncaught_error_ends_nothing_unless_asked() {
    for failure in ["throw new Error('boom')", "Promise.reject(new Error('boom'))"] {
        let script = format!("setTimeout(() => console.log('after')); {failure}");
        run_script(&[], &script).exits(0).prints(&["after"]).says("boom");
        run_script(&["--fail-on-error"], &script).exits(1).says("boom");
    }
    run_script(&["--fail-on-error"], "console.error('only a line')").exits(0);
}

#[test]
fn do_commands_run_in_order_after_load() {
    let page =
        "data:text/html,<input><button onclick=\"console.log(document.querySelector('input').value)\">Go</button>";
    let commands = ["--do", "type input hi", "--do", "click button", "--do", "type input !", "--do", "click button"];
    for pace in [&[][..], &["--virtual-time"][..]] {
        run(&[&["run", page][..], &commands[..], pace].concat()).exits(0).prints(&["hi", "hi!"]);
    }
}

#[test]
fn a_failed_do_command_exits_1() {
    run(&["run", "about:blank", "--do", "eval missing"]).exits(1).prints(&[]).says("missing");
}

#[test]
fn wrong_usage_exits_2() {
    run(&["run"]).exits(2).prints(&[]);
    for (option, value) in [("--nonsense", "1"), ("--timeout", "soon"), ("--viewport", "wide"), ("--for", "NaN")] {
        run(&["run", option, value, "about:blank"]).exits(2).prints(&[]).says(option);
    }
}

#[test]
fn a_crashed_tab_exits_3_after_the_others_have_run() {
    let folder = Folder::new();
    let greedy = folder.write("greedy.js", "const all = []; for (;;) all.push(new Uint8Array(1 << 20));");
    let modest = folder.write("modest.js", "setTimeout(() => console.log('finished'), 500)");
    run(&["run", "--memory-limit", "64", &greedy, &modest]).exits(3).prints(&["[tab 2] finished"]).says("memory");
}

#[test]
fn the_timeout_exits_4_and_says_what_is_pending() {
    let (server, folder) =
        (Server::start(&[("/", "<script>setTimeout(() => {}, 1e9); fetch('/never')</script>")]), Folder::new());
    let (picture, trace) = (folder.path("end.png"), folder.path("trace.json"));
    let output = run(&["run", "--timeout", "5", "--screenshot", &picture, "--trace", &trace, &server.url("/")]);
    output.exits(4).says("1 timer").says("1 request");
    assert!(image::open(picture).is_ok());
    assert!(serde_json::from_slice::<serde_json::Value>(&std::fs::read(trace).unwrap()).is_ok());
}

#[test]
fn the_timeout_ends_a_page_that_spins() {
    run_script(&["--timeout", "1"], "for (;;);").exits(4);
}

#[test]
fn until_ends_a_page_that_never_idles() {
    let output = run_script(&["--until", "count >= 3"], TICKING).exits(0);
    assert!(output.stdout.starts_with("1\n2\n3\n"), "{output:?}");
    run_script(&["--virtual-time", "--until", "count >= 3"], TICKING).exits(0).prints(&["1", "2", "3"]);
}

#[test]
fn for_counts_on_the_clock_of_the_page() {
    run_script(&["--for", "0.25"], TICKING).exits(0);
    let output = run_script(&["--virtual-time", "--for", "60.05"], TICKING).exits(0);
    assert_eq!(output.stdout.lines().last(), Some("600"));
}

#[test]
fn virtual_time_skips_waiting_and_repeats_itself() {
    let script = "const start = Date.now();
        while (Date.now() < start + 5);
        setTimeout(() => console.log(Math.round((Date.now() - start) / 36e5), Date.now(), Math.random()), 36e5)";
    let [first, second] = [(); 2].map(|()| run_script(&["--virtual-time"], script).exits(0).stdout);
    assert!(first.starts_with("1 "), "{first}");
    assert_eq!(first, second);
}

#[test]
fn probes_change_neither_the_meaning_nor_the_text_of_a_script() {
    let folder = Folder::new();
    let script = "(async () => console.log(6/await 3, `${(n) => n + 1}`))()";
    run_script(&["--instrument", "--trace", &folder.path("trace.json")], script).exits(0).prints(&["2 (n) => n + 1"]);
}

#[test]
fn node_has_its_arguments_and_its_exit_code() {
    let folder = Folder::new();
    let script = folder.write("exit.js", "console.log(process.argv.slice(2).join()); process.exitCode = 7");
    run(&["node", &script, "one", "--two"]).exits(7).prints(&["one,--two"]);
}

#[test]
fn help_and_version() {
    let help = run(&["--help"]).exits(0).stdout;
    for command in ["shell", "run", "node", "demo", "inspect", "trace", "explore"] {
        assert_mentions(&help, command);
    }
    assert_mentions(run(&["--version"]).exits(0).stdout, env!("CARGO_PKG_VERSION"));
}
