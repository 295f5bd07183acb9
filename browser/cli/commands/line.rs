//! The shell's language: one command a line.

use nix::sys::signal::Signal;
use std::path::PathBuf;
use std::time::Duration;
use tabscope_protocol::messages::Command as PageCommand;
use tabscope_protocol::{Private, TabId};
use tabscope_words::{Phrase, say};

/// Each command's name and its arguments. What it does is the entry `help.NAME` of the catalogue.
pub const COMMANDS: &[(&str, &str)] = &[
    ("open", "TARGET"),
    ("goto", "TAB TARGET"),
    ("reload", "TAB"),
    ("back", "TAB"),
    ("forward", "TAB"),
    ("ps", ""),
    ("eval", "TAB CODE"),
    ("click", "TAB SELECTOR"),
    ("type", "TAB SELECTOR TEXT"),
    ("press", "TAB KEY"),
    ("mouse", "TAB X Y"),
    ("wheel", "TAB X Y DELTA"),
    ("wait", "TAB [EXPR]"),
    ("hide", "TAB"),
    ("show", "TAB"),
    ("answer", "TAB [TEXT]"),
    ("dismiss", "TAB"),
    ("screenshot", "TAB FILE"),
    ("close", "TAB"),
    ("kill", "TAB [SIGNAL]"),
    ("crash", "TAB"),
    ("hang", "TAB [SECONDS]"),
    ("messages", "on|off"),
    ("trace", "start FILE|stop"),
    ("sleep", "SECONDS"),
    ("help", ""),
    ("quit", ""),
];

#[derive(Clone)]
pub enum Command {
    Open(String),
    OpenNode { words: Vec<String>, node10: bool },
    Tab(TabId, TabCommand),
    List,
    KillNetwork(Signal),
    KillProcess(u32, Signal),
    Messages(bool),
    StartTrace(PathBuf),
    StopTrace,
    Sleep(Duration),
    Help,
    Quit,
}

#[derive(Clone)]
pub enum TabCommand {
    Goto(String),
    Traverse(i32),
    Page(PageCommand),
    Answer(Option<String>),
    Screenshot(PathBuf),
    Close,
    Kill(Signal),
    Crash,
    Hang(Option<Duration>),
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub command: Command,
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// A word ends at a space, unless it starts with a quote.
    fn next(&mut self) -> Option<&'a str> {
        let text = self.0.trim_start();
        let quoted = text.chars().next().filter(|first| ['"', '\''].contains(first)).and_then(|quote| {
            let mut ends = text[1..].match_indices(quote).map(|(end, _)| end + 1);
            ends.find(|end| text[end + 1..].chars().next().is_none_or(char::is_whitespace))
        });
        let (word, rest) = match quoted {
            Some(end) => (&text[1..end], &text[end + 1..]),
            None => text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())),
        };
        self.0 = rest;
        (!text.is_empty()).then_some(word)
    }

    fn code(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.0).trim().to_string()).filter(|code| !code.is_empty())
    }

    /// All the rest, without its quotes if it is one quoted word.
    fn rest(&mut self) -> Option<String> {
        let all = self.code()?;
        let mut words = Words(&all);
        Some(words.next().filter(|_| words.0.is_empty()).unwrap_or(&all).into())
    }

    fn path(&mut self) -> Option<String> {
        self.rest().as_deref().map(with_home)
    }

    fn number(&mut self) -> Option<f64> {
        self.next()?.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

/// `~` is the home folder, as in other shells.
fn with_home(word: &str) -> String {
    let rest = word.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
    rest.zip(std::env::home_dir()).map_or_else(|| word.into(), |(rest, home)| format!("{}{rest}", home.display()))
}

pub fn seconds(text: &str) -> Result<Duration, Phrase> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let seconds = text.parse().ok().filter(|seconds| (0.0..=YEAR).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| say!("shell.not-seconds", text))
}

fn signal(name: &str) -> Result<Signal, Phrase> {
    let name = name.trim_start_matches('-').to_uppercase();
    let by_name = || format!("SIG{}", name.strip_prefix("SIG").unwrap_or(&name)).parse().ok();
    name.parse::<i32>()
        .ok()
        .and_then(|number| Signal::try_from(number).ok())
        .or_else(by_name)
        .ok_or_else(|| say!("shell.no-signal", name))
}

impl Line {
    pub fn parse(text: &str) -> Result<Line, Phrase> {
        Line::parse_with(text, None)
    }

    /// For `--do`, which leaves the tab's number out.
    pub fn parse_for_first_tab(text: &str) -> Result<Line, Phrase> {
        Line::parse_with(text, Some(TabId(1)))
    }

    fn parse_with(text: &str, tab: Option<TabId>) -> Result<Line, Phrase> {
        let mut words = Words(text);
        let name = words.next().unwrap_or_default();
        let name = [("exit", "quit"), ("?", "help")]
            .into_iter()
            .find(|(alias, _)| *alias == name)
            .map_or(name, |(_, name)| name);
        let known = COMMANDS.iter().find(|(known, ..)| *known == name);
        let unknown = say!("shell.unknown", name);
        let (_, arguments) =
            known.ok_or_else(|| if tab.is_some() { unknown } else { say!("shell.see-help", unknown) })?;
        let usage = || {
            say!(
                "shell.usage",
                name,
                arguments = if tab.is_some() { arguments.trim_start_matches("TAB").trim() } else { arguments }
            )
        };
        let command = if (name, Words(words.0).next()) == ("kill", Some("network")) {
            words.next();
            Some(Command::KillNetwork(words.next().map_or(Ok(Signal::SIGKILL), signal)?))
        } else if (name, Words(words.0).next()) == ("kill", Some("pid")) {
            words.next();
            let pid = words.next().and_then(|pid| pid.parse::<u32>().ok());
            let pid = pid.ok_or_else(|| say!("shell.usage", name, arguments = "pid PID [SIGNAL]"))?;
            Some(Command::KillProcess(pid, words.next().map_or(Ok(Signal::SIGKILL), signal)?))
        } else if arguments.starts_with("TAB") {
            let given =
                |word: &str| word.parse().map(TabId).map_err(|_| say!("shell.not-a-tab", word, usage = usage()));
            let tab = tab.map_or_else(|| given(words.next().ok_or_else(usage)?), Ok)?;
            tab_command(name, &mut words)?.map(|command| Command::Tab(tab, command))
        } else {
            browser_command(name, &mut words)?
        };
        command
            .filter(|_| words.0.trim().is_empty())
            .map(|command| Line { text: text.trim().into(), command })
            .ok_or_else(usage)
    }

    pub fn page_command(&self) -> Option<PageCommand> {
        if let Command::Tab(_, TabCommand::Page(command)) = &self.command { Some(command.clone()) } else { None }
    }
}

/// None if an argument is missing.
fn tab_command(name: &str, words: &mut Words) -> Result<Option<TabCommand>, Phrase> {
    let mut page_command = || {
        Some(match name {
            "eval" => PageCommand::Eval(words.code()?),
            "click" => PageCommand::Click(words.rest()?),
            "type" => PageCommand::Type(words.next()?.into(), Private(words.rest()?)),
            "press" => PageCommand::Press(Private(words.rest()?)),
            "mouse" => PageCommand::Mouse(words.number()?, words.number()?),
            "wheel" => PageCommand::Wheel(words.number()?, words.number()?, words.number()?),
            _ => words.code().map_or(PageCommand::WaitIdle, PageCommand::WaitUntil),
        })
    };
    Ok(match name {
        "eval" | "click" | "type" | "press" | "mouse" | "wheel" | "wait" => page_command().map(TabCommand::Page),
        "goto" => words.path().map(TabCommand::Goto),
        "hide" | "show" => Some(TabCommand::Page(PageCommand::SetHidden(name == "hide"))),
        "reload" => Some(TabCommand::Traverse(0)),
        "back" => Some(TabCommand::Traverse(-1)),
        "forward" => Some(TabCommand::Traverse(1)),
        "answer" => Some(TabCommand::Answer(Some(words.rest().unwrap_or_default()))),
        "dismiss" => Some(TabCommand::Answer(None)),
        "screenshot" => words.path().map(|path| TabCommand::Screenshot(path.into())),
        "close" => Some(TabCommand::Close),
        "kill" => Some(TabCommand::Kill(words.next().map_or(Ok(Signal::SIGKILL), signal)?)),
        "crash" => Some(TabCommand::Crash),
        _ => Some(TabCommand::Hang(words.next().map(seconds).transpose()?)),
    })
}

fn browser_command(name: &str, words: &mut Words) -> Result<Option<Command>, Phrase> {
    Ok(match (name, Words(words.0).next()) {
        ("open", Some("--node")) => {
            let mut all: Vec<String> = std::iter::from_fn(|| words.next()).skip(1).map(with_home).collect();
            let node10 = all.starts_with(&["--semantics".into(), "node10".into()]);
            all.drain(..if node10 { 2 } else { 0 });
            (!all.is_empty()).then_some(Command::OpenNode { words: all, node10 })
        }
        ("open", _) => words.path().map(Command::Open),
        ("messages", Some(switch @ ("on" | "off"))) => words.next().map(|_| Command::Messages(switch == "on")),
        ("trace", Some("start")) => {
            words.next().and_then(|_| words.path()).map(|path| Command::StartTrace(path.into()))
        }
        ("trace", Some("stop")) => words.next().map(|_| Command::StopTrace),
        ("sleep", _) => words.next().map(seconds).transpose()?.map(Command::Sleep),
        ("ps", _) => Some(Command::List),
        ("help", _) => {
            words.code();
            Some(Command::Help)
        }
        ("quit", _) => Some(Command::Quit),
        _ => None,
    })
}
