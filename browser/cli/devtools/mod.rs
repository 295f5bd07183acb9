//! The DevTools protocol, which lets Playwright and Puppeteer drive tabs: `tabscope serve`, and a start with
//! Chromium's flags.
//!
//! One thread holds all the state and runs each call as an async task. Whatever may block goes through `off_thread`.
//! A browser context is a `Browser`, and a page is a `Tab` with all its frames, in whichever process they are.

mod browser;
mod call;
mod capture;
mod client;
mod clipboard;
mod conductor;
mod dialogs;
mod dispatch;
mod dom;
mod emulation;
mod fetch;
mod frames;
mod input;
pub mod launch;
mod navigation;
mod network;
mod page;
mod permissions;
mod pipe;
mod port;
mod runtime;
mod screencast;
mod server;
mod session;
mod storage;
mod targets;
mod uploads;
pub mod watching;
mod workers;

use crate::options::{TabArguments, WatchArguments};
use crate::output::{self, Speaker, Stream};
use server::Server;
use tabscope_browser::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// 0 picks a free one
    #[arg(long, default_value_t = 9222)]
    port: u16,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    tab: TabArguments,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    watching::watch_if_asked(&arguments.watch)?;
    let (server, inbound) = Server::new(arguments.watch.apply(arguments.tab.settings()))?;
    let address = port::listen(arguments.port, server.inbox.clone())?;
    output::line(Speaker::Shell, Stream::Out, &address);
    server.run(inbound, Vec::new())
}
