//! On seeded small programs, the pruned search finds what trying every order finds.

use crate::common::{Folder, run, seed, setting};
use fastrand::Rng;
use serde_json::Value;
use std::collections::BTreeSet;

/// Ways to run `BODY` later.
const IN_A_PAGE: &[&str] = &[
    "setTimeout(() => { BODY })",
    "setTimeout(() => { BODY }, 5)",
    "fetch('data.txt?NAME').then(() => { BODY })",
    "fetch('data.txt?NAME').then(() => { BODY })",
    "requestAnimationFrame(() => { BODY })",
    "queueMicrotask(() => { BODY })",
    "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = () => { BODY }; port2.postMessage(0); }",
    "new Worker('worker.js').onmessage = () => { BODY }",
    "addEventListener('load', () => { BODY })",
    "{ const style = document.head.appendChild(document.createElement('style')); setTimeout(() => style.onload = () => { BODY }); }",
];
const IN_NODE: &[&str] = &[
    "setTimeout(() => { BODY })",
    "setTimeout(() => { BODY }, 2)",
    "setImmediate(() => { BODY })",
    "process.nextTick(() => { BODY })",
    "require('fs').stat(__filename, () => { BODY })",
    "require('fs').readFile(__filename, () => { BODY })",
];
/// What a callback does. Some orders show at once, some only through state, and some never.
const EFFECTS: &[&str] =
    &["console.log('NAME')", "state += 'NAME'", "console.log('NAME', state)", "if (state) console.log('NAME')", ""];

/// Three callbacks, each scheduled by the script or by an earlier one.
fn program(random: &mut Rng, ways: &[&str]) -> String {
    let mut program = "let state = ''; /*slot*/".to_string();
    for name in ["a", "b", "c"] {
        let body = format!("{}; /*slot*/", EFFECTS[random.usize(..EFFECTS.len())]);
        let way = ways[random.usize(..ways.len())];
        // With two of either there are too many orders to try them all.
        let is_second = ["Worker", "readFile"].iter().any(|costly| way.contains(costly) && program.contains(costly));
        let way = if is_second { ways[0] } else { way };
        let statement = way.replace("BODY", &body).replace("NAME", name);
        let slots: Vec<usize> = program.match_indices("/*slot*/").map(|(at, _)| at).collect();
        let slot = if random.bool() { slots[slots.len() - 1] } else { slots[random.usize(..slots.len())] };
        program.insert_str(slot, &format!("{statement};\n"));
    }
    program.replace("/*slot*/", "")
}

/// The outcomes without their tokens, and the number of runs.
fn search(arguments: &[&str]) -> (BTreeSet<String>, u64) {
    let output = run(&[&["explore", "--json", "--runs", "100000", "--timeout", "80"][..], arguments].concat());
    let report = output.json();
    assert_eq!(report["exhausted"], true, "{output:?}");
    let describe = |outcome: &Value| format!("{} {}", outcome["console"], outcome["errors"]);
    (report["outcomes"].as_array().unwrap().iter().map(describe).collect(), report["runs"].as_u64().unwrap())
}

/// Gives the number of runs that pruning saved.
fn compare(ways: &[&str], file: &str, options: &[&str]) -> u64 {
    let folder = Folder::new();
    folder.write("data.txt", "data");
    folder.write("worker.js", "postMessage(0)");
    let mut saved = 0;
    for number in 0..setting("TABSCOPE_PROGRAMS", 6) {
        let source = program(&mut Rng::with_seed(seed() * 1_000_000 + number), ways);
        let path = folder
            .write(file, if file.ends_with(".html") { format!("<script>{source}</script>") } else { source.clone() });
        let (pruned, pruned_runs) = search(&[options, &[path.as_str()][..]].concat());
        let (all, all_runs) = search(&[&["--no-prune"][..], options, &[path.as_str()][..]].concat());
        assert_eq!(pruned, all, "program {number} of seed {}:\n{source}", seed());
        assert!(pruned_runs <= all_runs, "{pruned_runs} runs against {all_runs}:\n{source}");
        saved += all_runs - pruned_runs;
    }
    saved
}

#[test]
fn in_pages() {
    assert!(compare(IN_A_PAGE, "program.html", &[]) > 0, "nothing was pruned");
}

#[test]
fn in_node_scripts() {
    // One loop has no steps that are independent, so these must only agree.
    compare(IN_NODE, "program.js", &["--node"]);
}
