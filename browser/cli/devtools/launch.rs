//! A start as Chromium's, which is what `launch({ executablePath })` gives. Its other flags are about parts of
//! Chromium that tabscope lacks. `--no-sandbox` is for Chromium's own sandbox, so ours stays on.

use super::server::Server;
use super::{pipe, port, watching};
use crate::options::LanguageArguments;
use crate::output::{self, Speaker, Stream};
use std::io::Write;
use std::net::TcpStream;
use tabscope_browser::Result;
use tabscope_protocol::settings::Settings;
use tabscope_words::say;

const PIPE: &str = "--remote-debugging-pipe";
const PORT: &str = "--remote-debugging-port=";

pub fn is_wanted(words: &[String]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == PIPE || word.starts_with(PORT))
}

pub fn main(words: &[String]) -> Result<i32> {
    let language = LanguageArguments::default().adopt();
    // To ignore this one would send requests by a way that the user has ruled out.
    if words.iter().any(|word| word.starts_with("--proxy-server=")) {
        return crate::exit::for_usage(say!("devtools.no-proxy"));
    }
    // A pipe ends with the client that launched the browser. A port does not.
    if words.iter().any(|word| word.starts_with(PORT)) {
        std::thread::Builder::new().name("launcher-watch".into()).spawn(|| {
            tabscope_browser::os::wait_until_abandoned();
            crate::exit::finish(0)
        })?;
    }
    if let Ok(inspector) = std::env::var(watching::INSPECTOR_VARIABLE) {
        return watching::relay(&inspector, words, words.iter().any(|word| word == PIPE));
    }
    serve(words, Settings { language, ..Settings::default() }, None)
}

/// With `relay`, for another process that was given these words.
pub fn serve(words: &[String], mut settings: Settings, relay: Option<TcpStream>) -> Result<i32> {
    let value_of = |flag: &str| words.iter().rev().find_map(|word| word.strip_prefix(flag));
    let size = value_of("--window-size=").and_then(|size| crate::options::viewport(&size.replace(',', "x")).ok());
    settings.viewport = size.unwrap_or(settings.viewport);
    let (server, inbound) = Server::new(settings)?;
    server.traffic.ignores_certificates.set(words.iter().any(|word| word == "--ignore-certificate-errors"));
    let mut line = String::new();
    if relay.is_none() {
        watching::trace_if_asked()?;
    }
    if let Some(text) = value_of(PORT) {
        let Ok(number) = text.parse() else {
            return crate::exit::for_usage(say!("devtools.bad-port", text));
        };
        // Clients look for this very line.
        line = format!("DevTools listening on {}", port::listen(number, server.inbox.clone())?);
    }
    if let Some(mut relay) = relay {
        writeln!(relay, "{line}")?;
        pipe::connect(server.inbox.clone(), (relay.try_clone()?, relay))?;
    } else {
        if !line.is_empty() {
            output::line(Speaker::Shell, Stream::Err, &line);
        }
        if words.iter().any(|word| word == PIPE) {
            pipe::connect(server.inbox.clone(), pipe::descriptors()?)?;
        }
    }
    let mut pages: Vec<String> = words.iter().filter(|word| !word.starts_with('-')).cloned().collect();
    if pages.is_empty() && !words.iter().any(|word| word == "--no-startup-window") {
        pages.push("about:blank".into());
    }
    server.run(inbound, pages)
}
