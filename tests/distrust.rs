//! The browser process against a renderer that lies.
//!
//! TABSCOPE_RENDERER makes the browser start this executable for each renderer. The second one
//! becomes a stand-in that says whatever a test orders, and all others turn into the real thing.

mod common;

#[path = "distrust/clone_fuzz.rs"]
mod clone_fuzz;
#[path = "distrust/frames.rs"]
mod frames;
#[path = "distrust/lies.rs"]
mod lies;
#[path = "distrust/requests.rs"]
mod requests;
#[path = "distrust/scene.rs"]
mod scene;
#[path = "distrust/stand_in.rs"]
mod stand_in;

use libtest_mimic::{Arguments, Trial};
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == "child") {
        return stand_in::main(&arguments);
    }
    let trials =
        [lies::trials(), requests::trials(), frames::trials(), clone_fuzz::trials()].into_iter().flatten().collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(name: &str, check: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.replace(' ', "_"), move || {
        check();
        Ok(())
    })
}
