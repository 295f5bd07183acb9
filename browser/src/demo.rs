//! `tabscope demo`: a lesson, played in the terminal on real processes.

use crate::cli::{LanguageArguments, default_settings};
use crate::lessons::{self, Beat, Lesson};
use crate::output::{self, Speaker, Stream};
use crate::playground::{Kind, Playground};
use crate::shell::{Session, report};
use crate::tabs::{Browser, Event, Options, PATIENCE};
use crate::{exit, explore, inspector, run, trace};
use anyhow::Result;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;
use tabscope_protocol::messages::{Instrument, Language, Level, Settings};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const COLUMNS: usize = 80;
/// Lessons hang tabs on purpose, and no one wants to wait the usual five seconds.
pub const HANG_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    /// A name from --list
    #[arg(default_value = "crash-isolation")]
    name: String,
    /// List the lessons
    #[arg(long)]
    list: bool,
    /// Wait for Enter before each part
    #[arg(long)]
    step: bool,
    /// Write all the lessons, recorded, as a static site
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
    let (lessons, language) = (lessons::all(), arguments.language.language());
    if let Some(folder) = arguments.export {
        let page = inspector::page::export(&lessons, &folder, arguments.language.chosen())?;
        show(Style::Plain, &format!("wrote {}", page.display()));
    } else if arguments.list {
        lessons
            .iter()
            .for_each(|lesson| show(Style::Plain, &format!("{:<23}{}", lesson.name, lesson.title.get(language))));
    } else if let Some(lesson) = lessons.iter().find(|lesson| lesson.is_called(&arguments.name)) {
        Player { language, step: arguments.step }.play(lesson)?;
    } else {
        output::complain(&format!("there is no lesson {}; `tabscope demo --list` lists them", arguments.name));
        return Ok(exit::USAGE);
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
        self.pause(self.language.pick("What will it print? Press Enter to see.", "它会输出什么？按回车查看。"));
        self.run(
            lesson,
            false,
            self.language.pick("The run, with the loop's work marked »", "运行过程（» 标出事件循环的动作）"),
        )?;
        if lesson.compare.is_some() {
            self.pause(self.language.pick("Press Enter for Node 10.", "按回车查看 Node 10。"));
            self.run(
                lesson,
                true,
                self.language.pick("The same script as Node 10 ran it", "同一个脚本在 Node 10 中的运行过程"),
            )?;
        }
        if lesson.explore {
            self.pause(self.language.pick("Press Enter to try every order.", "按回车尝试所有顺序。"));
            show(Style::Strong, self.language.pick("\nEvery order", "\n所有可能的顺序"));
            show(
                Style::Plain,
                &wrap(&explore::of_program(&lesson.program(false), self.language)?.in_words(self.language, false)),
            );
        }
        Ok(())
    }

    fn pause(&self, invitation: &str) {
        if self.step {
            show(Style::Faint, &format!("\n{invitation}"));
            output::flush(None);
            std::io::stdin().lines().next();
        }
    }

    fn browser(&self, settings: Settings, names_tabs: bool) -> std::sync::Arc<Browser> {
        let language = self.language;
        Browser::new(Options::new(Settings { language, ..settings }), move |tab, event| {
            let name = format!("{} {tab}", language.pick("tab", "标签页"));
            match event {
                Event::Console(Level::Explain, text) => show(Style::Faint, &wrap(&text)),
                Event::Console(_, text) if names_tabs => show(Style::Plain, &format!("[{name}] {text}")),
                Event::Console(_, text) | Event::Dialog(_, text) | Event::Notice(text) => show(Style::Strong, &text),
                Event::Crashed(reason) => {
                    show(Style::Strong, &format!("! {name} {}{reason}", language.pick("crashed: ", "崩溃了：")))
                }
                Event::Unresponsive => {
                    show(Style::Strong, &format!("! {name} {}", language.pick("is unresponsive", "无响应")))
                }
                Event::Responsive => {
                    show(Style::Strong, &format!("! {name} {}", language.pick("is responsive again", "恢复了响应")))
                }
                _ => {}
            }
        })
    }

    fn run(&self, lesson: &Lesson, node10: bool, heading: &str) -> Result<()> {
        show(Style::Strong, &format!("\n{heading}"));
        let playground = Playground::new(&lesson.program(node10))?;
        let browser =
            self.browser(Settings { explain: true, instrument: Instrument::Sites, ..default_settings() }, false);
        let tab = browser.open(playground.target.clone(), Default::default())?;
        run::give_commands(&browser, &tab, &playground.plan.commands, None)?;
        tab.run_to_end(true);
        browser.kill_all();
        Ok(())
    }

    fn play_in_the_shell(&self, lesson: &Lesson) -> Result<()> {
        let mut session = Session::new(
            self.browser(Settings { hang_timeout: HANG_TIMEOUT, ..default_settings() }, true),
            Some(PATIENCE),
        );
        session.messages_to = (Stream::Out, COLUMNS);
        for beat in lessons::beats(&lesson.code) {
            match beat {
                Beat::Say(words) => {
                    self.pause(self.language.pick("Press Enter to go on.", "按回车继续。"));
                    show(Style::Strong, &format!("\n{}", wrap(words.get(self.language))));
                }
                Beat::Command(command) => {
                    if !command.starts_with("sleep") && !command.starts_with("messages") {
                        show(Style::Plain, &wrap(&format!("> {command}")));
                    }
                    let result = session.run_line(&command);
                    trace::catch_up(session.browser.number);
                    let words = result.map_or_else(
                        |error| Some(format!("error: {error:#}")),
                        |outcome| report::reply_in_words(&outcome, COLUMNS),
                    );
                    words.iter().for_each(|words| show(Style::Plain, words));
                }
            }
        }
        session.run_line("messages off")?;
        session.browser.kill_all();
        Ok(())
    }
}
