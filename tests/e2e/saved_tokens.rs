//! Tokens of a version that is no longer replayed. Those that are replayed are in tests/saved.

use crate::common::run;

#[test]
fn version_1_is_refused_with_the_way_to_a_new_token() {
    for (command, token) in [("run", "v1"), ("node", "v1.29ZDoF8o6RI")] {
        let output = run(&[command, "--schedule", token, "about:blank"]);
        assert!(output.stderr.contains("version 1") && output.stderr.contains("tabscope explore"), "{output:?}");
        output.exits(2);
    }
}
