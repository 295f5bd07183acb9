//! `tabscope explore` and `--schedule`. tests/cases.rs runs the races in tests/races.

use crate::common::{Folder, Output, Process, Server, assert_mentions, eventually, proc, run, tabscope};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

const TWO_RESPONSES: &str = "order = '';
for (const name of 'ab') fetch(`/${name}.txt`).then(() => console.log((order += name)));";
/// Far more orders than any test waits for.
const TEN_RESPONSES: &str = "for (let i = 0; i < 10; i++) fetch(`/${i}.txt`).then(() => console.log(i));";

/// A server with one page that runs the script.
fn serve(script: &str) -> Server {
    Server::start(&[("/", format!("<!doctype html><button>Go</button><script>{script}</script>").as_str())])
}

#[track_caller]
fn explore(server: &Server, options: &[&str]) -> Output {
    run(&[&["explore", "--json", server.url("/").as_str()][..], options].concat())
}

fn outcomes(report: &Value) -> &[Value] {
    report["outcomes"].as_array().unwrap()
}

/// The last console line of each outcome, sorted.
fn endings(report: &Value) -> Vec<&str> {
    let consoles = outcomes(report).iter().map(|outcome| outcome["console"].as_array().unwrap());
    let mut endings: Vec<&str> = consoles.map(|lines| lines.last().and_then(Value::as_str).unwrap_or("")).collect();
    endings.sort_unstable();
    endings
}

fn token(outcome: &Value) -> &str {
    outcome["schedule"].as_str().unwrap()
}

#[test]
fn one_outcome_exits_0() {
    let server = serve("setTimeout(() => console.log('timer')); queueMicrotask(() => console.log('microtask'))");
    let report = explore(&server, &[]).exits(0).json();
    assert_eq!(report["exhausted"], true);
    assert_eq!(outcomes(&report).len(), 1);
    let only = &outcomes(&report)[0];
    assert_eq!((&only["console"], &only["errors"]), (&json!(["microtask", "timer"]), &json!([])));
    run(&["run", "--schedule", token(only), &server.url("/")]).exits(0).prints(&["microtask", "timer"]);
}

#[test]
fn a_further_outcome_is_told_in_words_with_a_token() {
    let server = serve(TWO_RESPONSES);
    let report = explore(&server, &[]).exits(1).json();
    assert_eq!(endings(&report), ["ab", "ba"]);
    assert_eq!(outcomes(&report)[0]["console"], json!(["a", "ab"]), "the natural order comes first");
    let words = run(&["explore", &server.url("/")]).exits(1).stdout;
    for part in ["response to b.txt", "before", "response to a.txt", ":2", token(&outcomes(&report)[1])] {
        assert_mentions(&words, part);
    }
}

#[test]
fn errors_and_the_final_dom_tell_outcomes_apart() {
    let writes = serve("for (const name of 'ab') fetch(name).then(() => (document.body.textContent = name))");
    assert_eq!(outcomes(&explore(&writes, &[]).exits(1).json()).len(), 2);

    let throws = serve("let user; fetch('a').then(() => (user = {})); fetch('b').then(() => user.name)");
    let report = explore(&throws, &[]).exits(1).json();
    assert_eq!(outcomes(&report)[0]["errors"], json!([]));
    assert_mentions(outcomes(&report)[1]["errors"].to_string(), "TypeError");
}

#[test]
fn with_check_only_the_condition_counts() {
    let server = serve(TWO_RESPONSES);
    assert_eq!(outcomes(&explore(&server, &["--check", "order.length === 2"]).exits(0).json()).len(), 1);
    explore(&server, &["--check", "order.length === 3"]).exits(1);
    let report = explore(&server, &["--check", "order === 'ab'"]).exits(1).json();
    let failed = outcomes(&report).last().unwrap();
    run(&["run", "--schedule", token(failed), &server.url("/")]).exits(0).prints(&["b", "ba"]);
}

#[test]
fn input_lands_before_or_after_a_response() {
    let server = serve(
        "let state = 'loading'; fetch('data').then(() => (state = 'ready'));
        document.querySelector('button').onclick = () => console.log(state)",
    );
    let report = explore(&server, &["--do", "click button"]).exits(1).json();
    assert_eq!(endings(&report), ["loading", "ready"]);
    for outcome in outcomes(&report) {
        let replay = run(&["run", "--schedule", token(outcome), "--do", "click button", &server.url("/")]);
        replay.exits(0).prints(&[outcome["console"][0].as_str().unwrap()]);
    }
}

#[test]
fn one_harmful_race_is_found_among_twenty_harmless_requests() {
    let harmless = "for (let i = 0; i < 10; i++) fetch(`harmless?${Math.random()}`).then((r) => r.text());";
    let server = serve(&format!("{harmless} {TWO_RESPONSES} {harmless}"));
    assert_eq!(endings(&explore(&server, &["--runs", "50", "--timeout", "80"]).exits(1).json()), ["ab", "ba"]);
}

fn explore_node(script: &str) -> Value {
    let folder = Folder::new();
    let path = folder.write("script.js", format!("const fs = require('fs'), file = `${{__dirname}}/data`; {script}"));
    let report = run(&["explore", "--json", "--jobs", "1", "--timeout", "80", "--node", &path]).json();
    assert_eq!(report["exhausted"], true, "{report}");
    report
}

#[test]
fn the_steps_inside_a_file_read_are_not_shuffled() {
    let report = explore_node(
        "let order = ''; for (const name of 'abc') fs.readFile(__filename, () => console.log((order += name)));",
    );
    assert_eq!(endings(&report), ["abc", "acb", "bac", "bca", "cab", "cba"]);
}

#[test]
fn the_pid_in_a_warning_makes_no_new_outcome() {
    let report = explore_node("process.emitWarning('careful'); setTimeout(() => {}); setImmediate(() => {});");
    assert!(report["runs"].as_u64() > Some(1) && outcomes(&report).len() == 1, "{report}");
}

#[test]
fn jobs_on_the_pool_take_effect_in_either_order() {
    let report = explore_node(
        "fs.writeFileSync(file, ''); fs.unlink(file, () => {});
        fs.stat(file, (error) => console.log(error?.code ?? 'there'));",
    );
    assert_eq!(endings(&report), ["ENOENT", "there"]);
}

#[test]
fn a_job_on_the_pool_can_take_effect_before_its_task_ends() {
    let report =
        explore_node("fs.writeFileSync(file, ''); fs.unlink(file, () => {}); console.log(fs.existsSync(file));");
    assert_eq!(endings(&report), ["false", "true"]);
    assert_mentions(outcomes(&report)[1]["changes"].to_string(), "the work of fs.unlink");
}

#[test]
fn poll_never_misses_a_message_that_the_script_has_posted() {
    let report = explore_node(
        "const { port1, port2 } = new MessageChannel(); port2.on('message', console.log);
        port1.postMessage('first'); port1.postMessage('second'); port1.close(); setImmediate(console.log, 'immediate');",
    );
    assert_eq!(outcomes(&report).len(), 1, "{report}");
    assert_eq!(outcomes(&report)[0]["console"], json!(["first", "second", "immediate"]));
}

#[test]
fn a_timer_can_come_due_before_the_poll_phase_that_brings_a_message() {
    let report = explore_node(
        "const { port1, port2 } = new MessageChannel(); port2.once('message', () => console.log('message') ?? port2.close());
        setImmediate(() => { setTimeout(console.log, 1, 'timer'); port1.postMessage(0); });",
    );
    assert_eq!(endings(&report), ["message", "timer"]);
}

#[test]
fn a_script_ends_at_its_time_limit_when_explored_and_when_replayed() {
    let folder = Folder::new();
    let script =
        folder.write("script.js", "setInterval(console.log, 400, 'tick'); setTimeout(console.log, 5000, 'late');");
    let report = run(&["explore", "--json", "--for", "1", "--node", &script]).exits(0).json();
    assert_eq!(outcomes(&report)[0]["console"], json!(["tick", "tick"]));
    run(&["node", "--for", "1", "--schedule", token(&outcomes(&report)[0]), &script])
        .exits(0)
        .prints(&["tick", "tick"]);
}

#[test]
fn a_script_that_only_listens_ends_at_its_limit() {
    let folder = Folder::new();
    let script = folder.write("script.js", "require('net').createServer().listen(0, '127.0.0.1'); ready = true");
    run(&["node", "--for", "0.1", &script]).exits(0);
    run(&["node", "--until", "ready", &script]).exits(0);
}

#[test]
fn runs_that_change_a_file_take_turns() {
    let folder = Folder::new();
    folder.write(
        "lock.js",
        "const fs = require('fs'), lock = `${__dirname}/lock`;
        fs.closeSync(fs.openSync(lock, 'wx')); process.on('exit', () => fs.rmSync(lock));",
    );
    let script =
        folder.write("script.js", "require('./lock'); for (const _ of 'abcd') require('fs').stat('.', () => {});");
    let report = run(&["explore", "--json", "--timeout", "80", "--node", &script]).exits(0).json();
    assert!(report["runs"].as_u64() >= Some(24), "{report}");
}

#[test]
fn the_clock_can_tick_between_the_setting_of_two_timers() {
    let report = explore_node(
        "let order = ''; const note = (name) => console.log((order += name));
        setTimeout(() => { note('a'); setImmediate(note, 'i'); }, 10); setTimeout(note, 10, 'b');",
    );
    assert_eq!(endings(&report), ["abi", "aib"]);
}

#[test]
fn an_unreferenced_timer_that_is_nearly_due_can_still_run() {
    let script = |ms| format!("setTimeout(console.log, 10, 'last'); setTimeout(console.log, {ms}, 'spare').unref();");
    assert_eq!(endings(&explore_node(&script(11))), ["last", "spare"]);
    assert_eq!(endings(&explore_node(&script(500))), ["last"]);
}

#[test]
fn orders_of_two_connections_to_one_server_can_all_be_brought_about() {
    let folder = Folder::new();
    let script = folder.write(
        "script.js",
        "const net = require('net'), server = net.createServer((socket) => socket.resume()).unref();
        server.listen(0, '127.0.0.1', () => [1, 2].map(() => net.connect(server.address().port, '127.0.0.1').end('.')));",
    );
    let report = run(&["explore", "--json", "--runs", "60", "--timeout", "80", "--node", &script]).json();
    assert_eq!((&report["runs"], &report["unrepeatable"]), (&json!(60), &json!(0)));
}

#[test]
fn a_script_that_fetches_from_its_own_server_is_served_in_every_run() {
    let folder = Folder::new();
    let script = folder.write(
        "script.js",
        "const server = require('http').createServer((request, response) => {
          console.log('served', request.method);
          setTimeout(() => response.end('answer'), 20);
        });
        server.listen(0, '127.0.0.1', async () => {
          const url = `http://127.0.0.1:${server.address().port}/`;
          for (const method of ['POST', 'GET']) console.log(await (await fetch(url, { method })).text());
          process.exit();
        });",
    );
    let report = run(&["explore", "--json", "--runs", "3", "--timeout", "80", "--node", &script]).json();
    assert_eq!(outcomes(&report)[0]["console"], json!(["served POST", "answer", "served GET", "answer"]));
    assert_eq!((&report["runs"], &report["unexplored"]), (&json!(3), &json!(0)), "{report}");
}

#[test]
fn an_order_that_leaves_a_server_open_for_ever_is_an_outcome() {
    let report = explore_node(
        "const server = require('net').createServer().listen(0, '127.0.0.1'); let ready = false;
        setTimeout(() => (ready = true));
        setImmediate(() => { console.log(ready); if (ready) server.close(); });",
    );
    assert_eq!(endings(&report), ["false", "true"]);
    assert_mentions(outcomes(&report)[1]["ending"].as_str().unwrap(), "waits for ever");
}

#[test]
fn reads_of_blobs_end_in_either_order_and_are_told_apart() {
    let server = serve("for (const name of 'ab') new Blob([name]).text().then(console.log)");
    let report = explore(&server, &[]).exits(1).json();
    assert_eq!(endings(&report), ["a", "b"]);
    assert_mentions(outcomes(&report)[1]["changes"][0].as_str().unwrap(), "no. 2 came before \"read a Blob\" no. 1");
}

#[test]
fn an_idle_period_can_come_after_a_timer_or_before_a_frame() {
    for rival in ["setTimeout(log, 30, 'rival')", "requestAnimationFrame(() => log('rival'))"] {
        let server = serve(&format!("const {{ log }} = console; requestIdleCallback(() => log('idle')); {rival}"));
        assert_eq!(endings(&explore(&server, &[]).exits(1).json()), ["idle", "rival"]);
    }
}

#[test]
fn what_a_frame_schedules_moves_with_it_but_no_further() {
    let orders = |ms| {
        let server = serve(&format!(
            "let order = ''; const note = (name) => console.log((order += name)); setTimeout(note, {ms}, 't');
            requestAnimationFrame(() => {{ note('f'); setTimeout(note, 0, 'n'); }})"
        ));
        endings(&explore(&server, &[]).json()).join(" ")
    };
    assert_eq!([orders(8), orders(100)], ["fnt ftn tfn", "fnt"]);
}

#[test]
fn a_worker_that_is_terminated_as_it_starts_crashes_nothing() {
    let server = serve(
        "const url = URL.createObjectURL(new Blob([''])), workers = [1, 2, 3].map(() => new Worker(url));
        setTimeout(() => workers.forEach((worker) => worker.terminate()), 50)",
    );
    let report = explore(&server, &["--runs", "60", "--timeout", "80"]).exits(0).json();
    assert_eq!(outcomes(&report)[0]["ending"], Value::Null);
}

#[test]
fn input_that_fails_in_every_order_exits_1() {
    let report = explore(&serve(""), &["--do", "click #missing"]).exits(1).json();
    assert_mentions(outcomes(&report)[0]["ending"].to_string(), "#missing");
}

#[test]
fn a_write_in_a_rare_order_makes_the_steps_of_a_read_count() {
    // The file moves only if `access` overtakes `stat`, and the read fails only if it has not opened it by then.
    let report = explore_node(
        "let first; const path = __filename, moved = `${path}.moved`;
        fs.readFile(path, (error) => console.log(error?.code ?? 'read'));
        fs.stat(__dirname, () => (first ??= 'one'));
        fs.access(__dirname, () => (first ??= 'two') === 'two' && fs.renameSync(path, moved));
        process.on('exit', () => first === 'two' && fs.renameSync(moved, path));",
    );
    assert_eq!(endings(&report), ["ENOENT", "read"]);
}

#[test]
fn a_search_that_its_budget_stops_says_so() {
    let server = serve(TEN_RESPONSES);
    let report = explore(&server, &["--runs", "5"]).exits(1).json();
    assert_eq!((&report["runs"], &report["exhausted"]), (&json!(5), &json!(false)));
    let report = explore(&server, &["--runs", "1"]).exits(4).json();
    assert_eq!(report["exhausted"], false);
    assert_eq!(explore(&server, &["--runs", "1000000", "--timeout", "3"]).json()["exhausted"], false);
}

#[test]
fn ctrl_c_prints_what_was_found() {
    let server = serve(TEN_RESPONSES);
    let arguments = ["explore", "--json", "--live", "--runs", "1000000", "--timeout", "1000"];
    let mut process = Process::start(tabscope(&arguments).arg(server.url("/")));
    let cores = std::thread::available_parallelism().unwrap().get();
    eventually("some runs have ended", || server.requests_for("/0.txt").len() > 3 * cores + 3);
    let children = proc::children(process.pid());
    proc::signal(process.pid(), Signal::SIGINT);
    let report = process.wait().json();
    assert_eq!(report["exhausted"], false);
    assert!(outcomes(&report).len() > 1, "{report}");
    children.into_iter().for_each(proc::wait_until_dead);
}

#[test]
fn a_request_is_sent_once_unless_live() {
    let script = "fetch('/order', { method: 'POST', body: 'one' }).then(() => console.log('sent'));
        setTimeout(() => console.log('timer'), 5)";
    let (recorded, live) = (serve(script), serve(script));
    assert_eq!(endings(&explore(&recorded, &[]).exits(1).json()), ["sent", "timer"]);
    assert_eq!(recorded.requests_for("/order").len(), 1);
    let report = explore(&live, &["--live"]).exits(1).json();
    assert!(live.requests_for("/order").len() >= outcomes(&report).len());
}

#[test]
fn a_get_moved_across_a_post_is_unexplored() {
    let server = serve(
        "fetch('a').then(() => fetch('/order', { method: 'POST' }));
        setTimeout(async () => console.log(await (await fetch('/posts')).text()), 50)",
    );
    let report = explore(&server, &[]).json();
    assert_eq!(endings(&report), ["1"]);
    assert!(report["unexplored"].as_u64().unwrap() > 0, "{report}");
    assert_eq!(report["exhausted"], false);
    assert_eq!(server.requests_for("/order").len(), 1);
}

#[test]
fn overlapping_requests_reach_the_server_as_they_were_sent_and_are_named() {
    let server = serve(
        "const posts = () => fetch('/posts').then((response) => response.text());
        Promise.all([posts(), fetch('/order', { method: 'POST' }), posts()]).then(([was, , is]) => console.log(was, is))",
    );
    let report = explore(&server, &["--runs", "5"]).exits(4).json();
    assert_eq!(endings(&report), ["0 1"]);
    assert_eq!(report["overlapping"], json!(["POST order", "GET posts"]));
    assert_eq!(explore(&serve(TWO_RESPONSES), &[]).json()["overlapping"], Value::Null);
}

/// The page does `accident` only when the second response overtakes the first.
fn explore_accident(accident: &str, options: &[&str]) -> (Server, Value) {
    let server = serve(&format!(
        "let ready; fetch('a').then(() => (ready = true)); fetch('b').then(() => {{ if (!ready) {{ {accident} }} }})"
    ));
    let report = explore(&server, &[&["--timeout", "80"][..], options].concat()).exits(1).json();
    assert_eq!(outcomes(&report).len(), 2, "{report}");
    (server, outcomes(&report)[1].clone())
}

#[test]
fn a_hang_is_an_outcome() {
    let (server, outcome) = explore_accident("for (;;);", &["--hang-timeout", "2"]);
    assert_mentions(outcome["ending"].to_string(), "unresponsive");
    run(&["run", "--timeout", "2", "--schedule", token(&outcome), &server.url("/")]).exits(4);
}

#[test]
fn a_search_in_which_no_run_ends_fails_and_says_so() {
    let server = serve("for (;;);");
    let output = run(&["explore", "--timeout", "1", "--hang-timeout", "80", "--check", "true", &server.url("/")]);
    assert_mentions(output.exits(4).stdout, "Not one run ended");
}

#[test]
fn a_crash_is_an_outcome() {
    let greed = "for (const all = []; ; ) all.push(new Uint8Array(1 << 20))";
    let (server, outcome) = explore_accident(greed, &["--memory-limit", "64"]);
    assert_mentions(outcome["ending"].to_string(), "memory");
    run(&["run", "--memory-limit", "64", "--schedule", token(&outcome), &server.url("/")]).exits(3);
}

#[test]
fn a_page_that_never_idles_needs_an_end() {
    let server = serve("count = 0; setInterval(() => console.log(++count), 100)");
    explore(&server, &["--timeout", "80"]).exits(2).prints(&[]).says_in_one_line("--until");
    assert_eq!(endings(&explore(&server, &["--until", "count === 3"]).exits(0).json()), ["3"]);
    assert_eq!(endings(&explore(&server, &["--for", "0.25"]).exits(0).json()), ["2"]);
}

#[test]
fn a_replay_can_be_traced_and_explained() {
    let (server, folder) = (serve(TWO_RESPONSES), Folder::new());
    let (report, trace) = (explore(&server, &[]).json(), folder.path("trace.json"));
    let swapped = token(&outcomes(&report)[1]);
    run(&["run", "--schedule", swapped, "--trace", &trace, &server.url("/")]).exits(0).prints(&["b", "ba"]);
    assert_mentions(std::fs::read_to_string(trace).unwrap(), "response to b.txt");
    run(&["run", "--schedule", swapped, "--explain", &server.url("/")]).exits(0).says("response to b.txt");
}

#[test]
fn a_token_of_another_program_says_where_it_stops_matching() {
    let report = explore(&serve(TWO_RESPONSES), &[]).json();
    let changed = serve("fetch('/a.txt'); fetch('/c.txt')");
    let output = run(&["run", "--schedule", token(&outcomes(&report)[1]), &changed.url("/")]);
    output.exits(1).says_in_one_line("stops matching").says("a.txt");
}

#[test]
fn a_malformed_token_is_wrong_usage() {
    let report = explore(&serve(TWO_RESPONSES), &[]).json();
    let good = token(&outcomes(&report)[1]);
    run(&["run", "--schedule", "v999.AAAA", "about:blank"]).exits(2).says("version 999");
    for bad in ["", "nonsense!", "令牌", "v2.", &good[..good.len() - 2]] {
        run(&["run", "--schedule", bad, "about:blank"]).exits(2).prints(&[]).says("--schedule");
    }
}

#[test]
fn a_target_that_does_not_load_is_an_error_and_no_outcome() {
    let folder = Folder::new();
    let output = run(&["explore", &folder.path("missing.html")]).prints(&[]).says_in_one_line("missing.html");
    assert!(!output.status.success());
}
