//! The prompt, with history and completion. Events are printed above it.

use crate::commands::COMMANDS;
use crate::output;
use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
use parking_lot::Mutex;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Cmd, CompletionType, Config, Context, Editor, EventContext, EventHandler, ExternalPrinter, KeyEvent};
use std::io::stdin;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tabscope_browser::{Browser, Result};
use tabscope_words::Phrase;

static IS_SHOWN: AtomicBool = AtomicBool::new(false);
static HAS_TEXT: AtomicBool = AtomicBool::new(false);

struct Completions(Arc<Browser>);

impl Completer for Completions {
    type Candidate = Pair;

    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let start = line[..position].rfind(' ').map_or(0, |space| space + 1);
        let before: Vec<&str> = line[..start].split_whitespace().collect();
        let arguments =
            COMMANDS.iter().find(|(name, ..)| Some(name) == before.first()).map_or("", |(_, arguments)| arguments);
        let wanted = before.len().checked_sub(1).map(|index| arguments.split(' ').nth(index).unwrap_or("FILE"));
        let list = |words: &str| words.split([' ', '|']).map(String::from).collect();
        let words: Vec<String> = match wanted {
            None => COMMANDS.iter().map(|(name, ..)| name.to_string()).collect(),
            Some("TAB") => self.0.tabs().iter().map(|tab| tab.id.0.to_string()).collect(),
            Some("TARGET") => list("about:ticker about:fetch about:worker about:blank"),
            Some("[SIGNAL]") => list("KILL TERM STOP CONT SEGV"),
            Some("on|off") => list("on off"),
            Some("start") => list("start stop"),
            _ => Vec::new(),
        };
        let matching = words.into_iter().filter(|word| word.starts_with(&line[start..position]));
        let mut pairs: Vec<Pair> =
            matching.map(|word| Pair { replacement: format!("{word} "), display: word }).collect();
        if wanted.is_some_and(|wanted| wanted == "TARGET" || wanted.starts_with("FILE")) {
            pairs.extend(FilenameCompleter::new().complete_path(&line[start..position], position - start)?.1);
        }
        Ok((start, pairs))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;

    /// Gives no hint, but is the one place that sees the line as it is typed.
    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<String> {
        HAS_TEXT.store(!line.is_empty(), Relaxed);
        None
    }
}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}

/// Ctrl-Z, with the terminal's usual modes. The editor's own would take the terminal back before the job had stopped.
struct Suspend(Mutex<Termios>);

impl rustyline::ConditionalEventHandler for Suspend {
    fn handle(&self, _: &rustyline::Event, _: rustyline::RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let editing = tcgetattr(stdin()).ok()?;
        tcsetattr(stdin(), SetArg::TCSADRAIN, &self.0.lock()).ok()?;
        tabscope_browser::suspend_with_children();
        tcsetattr(stdin(), SetArg::TCSADRAIN, &editing).ok()?;
        Some(Cmd::Repaint)
    }
}

pub struct Prompt {
    editor: Editor<Completions, FileHistory>,
    history: Option<PathBuf>,
}

impl Prompt {
    pub fn new(browser: Arc<Browser>) -> Result<Prompt> {
        let mut editor =
            Editor::with_config(Config::builder().auto_add_history(true).completion_type(CompletionType::List).build())
                .map_err(Phrase::verbatim)?;
        if let Ok(usual) = tcgetattr(stdin()) {
            editor.bind_sequence(KeyEvent::ctrl('Z'), EventHandler::Conditional(Box::new(Suspend(Mutex::new(usual)))));
        }
        editor.set_helper(Some(Completions(browser)));
        let history = std::env::home_dir().map(|home| home.join(".tabscope_history"));
        // A first run has no history, and a home that cannot be written keeps none.
        history.iter().for_each(|path| drop(editor.load_history(path)));
        if let Ok(mut printer) = editor.create_external_printer() {
            output::set_overlay(Box::new(move |text| IS_SHOWN.load(Relaxed) && printer.print(text.into()).is_ok()));
        }
        Ok(Prompt { editor, history })
    }

    /// None at the end of input. Ctrl-C drops a half-typed line, and on an empty one ends the input.
    pub fn read(&mut self) -> Result<Option<String>> {
        output::flush(Some(std::time::Duration::from_millis(200)));
        IS_SHOWN.store(true, Relaxed);
        HAS_TEXT.store(false, Relaxed);
        let line = self.editor.readline("tabscope> ");
        IS_SHOWN.store(false, Relaxed);
        self.history.iter().for_each(|path| drop(self.editor.append_history(path)));
        match line {
            Err(ReadlineError::Interrupted) if HAS_TEXT.load(Relaxed) => Ok(Some(String::new())),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            line => line.map(Some).map_err(Phrase::verbatim),
        }
    }
}
