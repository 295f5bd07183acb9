//! The options that several commands take.

use crate::commands::{attach_trace_file, seconds};
use crate::messages::MessagesSink;
use crate::output::{self, Stream};
use clap::{Args, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;
use tabscope_browser::{Browser, collector};
use tabscope_protocol::settings::{Instrument, Policy, Settings};
use tabscope_words::{Language, Phrase};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Semantics {
    /// Ticks and microtasks run after every callback
    #[value(alias = "node")]
    Node24,
    /// They run between phases, and timers come first in each turn
    Node10,
}

pub fn viewport(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=8192).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| "give it as WIDTHxHEIGHT, each between 1 and 8192".into())
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    En,
    #[value(alias = "zh-CN")]
    Zh,
}

#[derive(Args, Clone, Default)]
pub struct LanguageArguments {
    /// The language of explanations, errors and lessons [default: that of your locale]
    #[arg(long)]
    lang: Option<Lang>,
}

impl LanguageArguments {
    /// None when neither the option nor the locale tells.
    pub fn chosen(&self) -> Option<Language> {
        let locale = || {
            ["LC_ALL", "LC_MESSAGES", "LANG"]
                .iter()
                .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
        };
        match self.lang {
            Some(Lang::En) => Some(Language::English),
            Some(Lang::Zh) => Some(Language::Chinese),
            None => locale().filter(|locale| locale.starts_with("zh")).map(|_| Language::Chinese),
        }
    }

    /// Makes it the language of all that tabscope prints.
    pub fn adopt(&self) -> Language {
        output::set_language(self.chosen().unwrap_or_default());
        output::language()
    }
}

/// What every command that opens tabs takes.
#[derive(Args, Clone)]
pub struct TabArguments {
    /// How long a tab may stay busy or stopped before it is reported
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    hang_timeout: Duration,
    /// For each tab
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
    /// The size of a tab's picture
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = viewport)]
    viewport: (u32, u32),
    /// Leave renderers outside the sandbox, for debugging
    #[arg(long)]
    no_sandbox: bool,
    #[command(flatten)]
    pub language: LanguageArguments,
}

impl TabArguments {
    pub fn has_defaults(&self) -> bool {
        let settings = self.settings();
        settings == Settings { language: settings.language, ..Settings::default() }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            sandbox: !self.no_sandbox,
            hang_timeout: self.hang_timeout,
            memory_limit_mb: self.memory_limit as usize,
            viewport: self.viewport,
            language: self.language.adopt(),
            ..Settings::default()
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Detail {
    /// Source positions for microtasks
    Sites,
    /// Also every statement, and each changed frame
    Steps,
}

/// The ways to watch a run.
#[derive(Args, Clone)]
pub struct WatchArguments {
    /// Record a trace, which `tabscope trace` and Perfetto read
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Add probes to the source, so that a trace has more detail
    #[arg(long, value_name = "DETAIL", num_args = 0..=1, require_equals = true, default_missing_value = "sites")]
    instrument: Option<Detail>,
    /// Print each message between processes on standard error
    #[arg(long)]
    pub messages: bool,
    /// Narrate the event loop on standard error
    #[arg(long)]
    explain: bool,
    /// Skip waiting, and make clocks and Math.random repeatable
    #[arg(long)]
    virtual_time: bool,
}

impl WatchArguments {
    pub fn apply(&self, settings: Settings) -> Settings {
        let instrument = match self.instrument {
            Some(Detail::Steps) => Instrument::Steps,
            None if !self.explain => Instrument::Off,
            _ => Instrument::Sites,
        };
        Settings {
            instrument,
            explain: self.explain,
            policy: if self.virtual_time { Policy::VirtualTime } else { Policy::RealTime },
            ..settings
        }
    }

    /// The sinks last until the process exits.
    pub fn attach(&self, browser: &Browser) -> Result<(), Phrase> {
        if let Some(path) = &self.trace {
            attach_trace_file(browser, path, false)?;
        }
        if self.messages {
            collector::attach(browser.id, MessagesSink::new(Stream::Err, output::columns(Stream::Err).unwrap_or(200)))?;
        }
        Ok(())
    }
}
