//! A renderer's threads, as the kernel sees them, and the timers that one of them keeps.

use crate::common::{Server, Shell, eventually, proc, run_with_input, seed};
use serde_json::json;
use std::time::{Duration, Instant};

#[test]
fn a_renderer_has_its_five_threads_and_its_compositor_once_each() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("about:blank");
    for name in ["gui", "js", "timer", "event-trigger", "http", "compositor"] {
        let count = || proc::thread_names(tab.pid).iter().filter(|found| *found == name).count();
        eventually(&format!("one thread is named {name}"), || count() == 1);
        assert!(shell.listed(tab)["threads"].as_array().unwrap().contains(&json!(name)));
    }
}

#[test]
fn a_worker_is_a_thread_with_no_dom_until_it_is_terminated() {
    let worker = "onmessage = ({ data }) => { postMessage([data, typeof document, typeof window]); for (;;); }";
    let (server, mut shell) = (Server::start(&[("/worker.js", worker)]), Shell::start(&[]));
    let tab = shell.open(&server.url("/"));
    let ask = "worker = new Worker('/worker.js'); worker.postMessage('hi');
        new Promise((resolve) => (worker.onmessage = (event) => resolve(event.data)))";
    assert_eq!(shell.eval(tab, ask), json!(["hi", "undefined", "undefined"]));
    let has_worker = || proc::thread_names(tab.pid).iter().any(|name| name == "worker-1");
    assert!(has_worker());
    shell.eval(tab, "worker.terminate()");
    eventually("the spinning worker's thread ends", || !has_worker());
}

#[test]
fn an_idle_tab_never_wakes() {
    let mut shell = Shell::start(&[]);
    let tab = shell.open("data:text/html,<h1>Still</h1><script>setTimeout(()=>{},1e9)</script>");
    let switches = || -> Vec<Option<String>> {
        proc::threads(tab.pid).into_iter().map(|thread| proc::status(thread, "voluntary_ctxt_switches")).collect()
    };
    eventually("no thread wakes for two seconds", || {
        let before = switches();
        std::thread::sleep(Duration::from_secs(2));
        before == switches()
    });
}

/// Timeouts and intervals, nested, cancelled and held up by busy tasks.
const TIMERS: &str = "
    let fired = 0;
    const early = [];
    function arm([delay, busy, kind, children]) {
      const start = performance.now();
      let round = 0;
      const id = (kind === 'interval' ? setInterval : setTimeout)(() => {
        const waited = performance.now() - start;
        if (kind === 'cancelled' || waited < delay * ++round - 0.01) early.push(`${kind} of ${delay} after ${waited}`);
        for (const end = performance.now() + busy; performance.now() < end; );
        if (kind === 'interval' && round < 3) return;
        clearInterval(id);
        fired++;
        children.forEach(arm);
      }, delay);
      if (kind === 'cancelled') clearTimeout(id);
    }
    plan.forEach(arm);";

/// A tree of timers. `due` counts those that are not cancelled.
fn random_timers(random: &mut fastrand::Rng, count: usize, depth: u32, due: &mut usize) -> serde_json::Value {
    let mut timers = Vec::new();
    for _ in 0..count {
        let kind = ["timeout", "timeout", "interval", "cancelled"][random.usize(..4)];
        let child_count = if kind == "cancelled" || depth == 0 { 0 } else { random.usize(..3) };
        *due += usize::from(kind != "cancelled");
        let children = random_timers(random, child_count, depth.saturating_sub(1), due);
        timers.push(json!([random.u32(..25), random.u32(..8) / 6, kind, children]));
    }
    timers.into()
}

#[test]
fn timers_are_never_early_and_never_lost() {
    let (mut random, mut due) = (fastrand::Rng::with_seed(seed()), 0);
    let plan = random_timers(&mut random, 80, 7, &mut due);
    let script = format!("const plan = {plan}; {TIMERS}");
    for options in [&[][..], &["--virtual-time"][..]] {
        let mut shell = Shell::start(options);
        let tab = shell.open("about:blank");
        shell.eval(tab, &script);
        shell.ok("wait 1");
        assert_eq!(shell.eval(tab, "[fired, early]"), json!([due, []]), "seed {}", seed());
    }
}

#[test]
fn timers_keep_real_time_and_the_nesting_clamp() {
    let script = "let level = 0; (function nest() { ++level <= 105 ? setTimeout(nest, 0) : console.log('done'); })()";
    let start = Instant::now();
    run_with_input(&["run", "-"], script).exits(0).prints(&["done"]);
    assert!(start.elapsed() >= Duration::from_millis(99 * 4));
}
