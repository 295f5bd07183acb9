//! `tabscope demo`: a lesson, played in the terminal on real processes.

use crate::commands::{Session, report};
use crate::lessons::{self, Beat, Lesson};
use crate::options::LanguageArguments;
use crate::output::{self, Speaker, Stream};
use crate::playground::{Kind, Playground};
use crate::{exit, inspector};
use std::io::IsTerminal;
use std::path::PathBuf;
use tabscope_browser::{Browser, COMMAND_TIMEOUT, Event, Options, Result, collector};
use tabscope_explore::Reader;
use tabscope_protocol::messages::Level;
use tabscope_protocol::settings::{Instrument, Settings};
use tabscope_words::{Language, Phrase, say};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const COLUMNS: usize = 80;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name from --list [default: crash-isolation]
    name: Option<String>,
    /// List the lessons
    #[arg(long)]
    list: bool,
    /// Wait for Enter before each part
    #[arg(long)]
    step: bool,
    /// Write that lesson, or with no name all of them, recorded, as a static site
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,
    #[command(flatten)]
    language: LanguageArguments,
}

#[derive(Clone, Copy)]
enum Style {
    Plain,
    Strong,
    Faint,
}

fn show(style: Style, text: &str) {
    let is_styled = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let text = tabscope_protocol::text::printable(text);
    let line = match style {
        Style::Strong if is_styled => format!("\x1b[1m{text}\x1b[0m"),
        Style::Faint if is_styled => format!("\x1b[2m{text}\x1b[0m"),
        _ => text.into(),
    };
    output::line(Speaker::Shell, Stream::Out, &line);
}

/// Breaks at spaces, and between Chinese characters. Later lines keep the first one's indent.
fn wrap(text: &str) -> String {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let indent = " ".repeat(paragraph.chars().take_while(|character| matches!(character, ' ' | '»')).count());
        let mut line = String::new();
        for word in paragraph.split_inclusive(|character: char| character == ' ' || character.width() == Some(2)) {
            let closes = word.starts_with(['，', '。', '；', '：', '、', '？', '）', '”']);
            if line.width() + word.trim_end().width() > COLUMNS - if closes { 0 } else { 2 } && !line.trim().is_empty()
            {
                lines.push(std::mem::replace(&mut line, indent.clone()).trim_end().to_string());
            }
            line += word;
        }
        lines.push(line);
    }
    lines.join("\n")
}

struct Player {
    language: Language,
    step: bool,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let (mut lessons, language) = (lessons::all(), arguments.language.adopt());
    let is_played = arguments.export.is_none() && !arguments.list;
    if let Some(name) = arguments.name.as_deref().or(is_played.then_some("crash-isolation")) {
        lessons.retain(|lesson| lesson.is_called(name));
        if lessons.is_empty() {
            return exit::for_usage(say!("demo.no-lesson", name));
        }
    }
    if let Some(folder) = arguments.export {
        let page = inspector::page::export(&lessons, &folder, arguments.language.chosen())?;
        show(Style::Plain, &say!("demo.wrote", path = page.display()).text(language));
    } else if arguments.list {
        lessons
            .iter()
            .for_each(|lesson| show(Style::Plain, &format!("{:<23}{}", lesson.name, lesson.title.get(language))));
    } else {
        Player { language, step: arguments.step }.play(&lessons[0])?;
    }
    Ok(0)
}

impl Player {
    fn play(&self, lesson: &Lesson) -> Result<()> {
        show(Style::Strong, lesson.title.get(self.language));
        show(Style::Plain, &format!("\n{}", wrap(lesson.text.get(self.language))));
        if lesson.kind == Kind::Shell {
            return self.play_in_the_shell(lesson);
        }
        let numbered = lesson.code.lines().zip(1..).map(|(line, number)| format!("\n{number:>3}  {line}"));
        show(Style::Plain, &numbered.collect::<String>());
        self.pause(say!("demo.predict"));
        self.run(lesson, false, say!("demo.the-run"))?;
        if lesson.compare.is_some() {
            self.pause(say!("demo.to-node-10"));
            self.run(lesson, true, say!("demo.node-10"))?;
        }
        if lesson.explore {
            self.pause(say!("demo.to-explore"));
            self.head(say!("demo.every-order"));
            show(
                Style::Plain,
                &wrap(&Playground::new(&lesson.program(false))?.explore()?.in_words(self.language, Reader::Lesson)),
            );
        }
        Ok(())
    }

    fn head(&self, heading: Phrase) {
        show(Style::Strong, &format!("\n{}", heading.text(self.language)));
    }

    fn pause(&self, invitation: Phrase) {
        if self.step {
            show(Style::Faint, &format!("\n{}", invitation.text(self.language)));
            output::flush(None);
            std::io::stdin().lines().next();
        }
    }

    fn browser(&self, settings: Settings, names_tabs: bool) -> std::sync::Arc<Browser> {
        let language = self.language;
        let browser = Browser::new(Options { settings: Settings { language, ..settings }, ..Options::default() });
        browser.subscribe(move |_, tab, event| match event {
            Event::Console(Level::Explain, text) => show(Style::Faint, &wrap(text)),
            Event::Console(_, text) if names_tabs => {
                show(Style::Plain, &format!("[{}] {text}", say!("common.tab", tab).text(language)))
            }
            Event::Console(_, text) | Event::Dialog(_, text) => show(Style::Strong, text),
            Event::Exited(_) => {}
            _ => report::remark(tab, event)
                .iter()
                .for_each(|remark| show(Style::Strong, &format!("! {}", remark.text(language)))),
        });
        browser
    }

    fn run(&self, lesson: &Lesson, node10: bool, heading: Phrase) -> Result<()> {
        self.head(heading);
        let playground = Playground::new(&lesson.program(node10))?;
        let browser = self.browser(
            Settings { explain: true, instrument: Instrument::Sites, ..Settings::default() },
            playground.has_several_tabs(),
        );
        playground.start(&browser)?.map_or(Ok(()), |failed| Err(failed.words_for_terminal()))?;
        browser.run_to_end(true);
        browser.kill_all();
        Ok(())
    }

    fn play_in_the_shell(&self, lesson: &Lesson) -> Result<()> {
        let browser = self.browser(Settings { hang_timeout: lessons::HANG_TIMEOUT, ..Settings::default() }, true);
        let mut session = Session::new(browser, Some(COMMAND_TIMEOUT));
        session.messages_to = (Stream::Out, COLUMNS);
        let playground = Playground::new(&lesson.program(false))?;
        for beat in playground.beats(&lesson.code) {
            match beat {
                Beat::Say(words) => {
                    self.pause(say!("demo.go-on"));
                    show(Style::Strong, &format!("\n{}", wrap(words.get(self.language))));
                }
                Beat::Command(command) => {
                    if !command.starts_with("sleep") && !command.starts_with("messages") {
                        show(Style::Plain, &wrap(&format!("> {command}")));
                    }
                    let result = session.run_line(&command);
                    collector::catch_up(session.browser.id);
                    report::reply_in_words(&result, COLUMNS).iter().for_each(|words| show(Style::Plain, words));
                }
            }
        }
        session.run_line("messages off")?;
        session.browser.kill_all();
        Ok(())
    }
}
