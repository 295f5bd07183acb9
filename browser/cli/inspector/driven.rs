//! `inspect --remote-debugging-port` and `inspect -- COMMAND`: tabs that a test drives, beside the inspector's own.

use crate::devtools::{launch, watching};
use crate::output::{self, Speaker, Stream};
use crossbeam_channel::Receiver;
use std::process::Command;
use tabscope_browser::{Result, run_other_program};
use tabscope_protocol::settings::Settings;
use tabscope_words::{Phrase, say};

fn tell(words: Phrase) {
    output::line(Speaker::Shell, Stream::Err, &words.text(output::language()));
}

/// Until a client closes the browser.
pub fn serve_port(port: u16, settings: Settings) -> Result<()> {
    launch::serve(&[format!("--remote-debugging-port={port}"), "--no-startup-window".into()], settings, None)?;
    tell(say!("inspect.port-closed"));
    Ok(())
}

/// A test is over in a moment, so it waits for someone to watch it.
pub fn run_when_watched(program: &str, arguments: &[String], settings: Settings, visits: &Receiver<()>) -> Result<()> {
    let relays = watching::accept_relays(settings)?;
    tell(say!("inspect.command-waits", program));
    output::flush(None);
    visits.recv().ok();
    let exit = run_other_program(Command::new(program).args(arguments).env(watching::INSPECTOR_VARIABLE, relays));
    let exit = exit.map_err(|error| say!("inspect.cannot-start", program, error))?;
    tell(say!("inspect.command-ended", program, exit = exit.words()));
    if !watching::has_had_a_relay() {
        output::complain(&say!("inspect.no-browser", program));
    }
    Ok(())
}
