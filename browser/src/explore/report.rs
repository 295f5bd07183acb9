//! What a search found, for people and as JSON.

use super::explanation;
use super::runner::Seen;
use super::search::Found;
use crate::token;
use serde::Serialize;
use tabscope_protocol::messages::Language;
use tabscope_protocol::text::{clip, one_line};

const LINES_SHOWN: usize = 12;
const DOM_CONTEXT_BYTES: usize = 30;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Runs,
    Timeout,
    Interrupted,
    /// The check has both held and failed.
    Check,
}

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub seen: Seen,
    pub schedule: String,
    pub changes: Vec<String>,
    pub runs: usize,
}

#[derive(Serialize)]
pub struct Report {
    pub runs: usize,
    /// Made after the search, to find the smallest change that gives each outcome.
    pub runs_to_explain: usize,
    pub exhausted: bool,
    pub outcomes: Vec<Outcome>,
    pub stopped_by: Option<Stop>,
    /// Orders in which a request would have met a different server.
    pub unexplored: usize,
    /// Orders that did not come about when they were asked for.
    pub unrepeatable: usize,
    /// Two requests that were under way at once, of which one may change the server.
    pub overlapping: Option<[String; 2]>,
    #[serde(skip)]
    pub first_unexplored: Option<String>,
    #[serde(skip)]
    pub is_node: bool,
}

impl Outcome {
    pub fn new(found: Found, language: Language) -> Outcome {
        let changes = explanation::changes(&found, language);
        Outcome { seen: found.run.seen, schedule: token::format(&found.schedule), changes, runs: found.count }
    }

    fn describe(&self, natural: &Seen, language: Language, with_token: bool, lines: &mut Vec<String>) {
        let mut field = |english: &str, chinese: &str, text: &str| {
            lines.push(format!("  {}{text}", language.pick(english, chinese)))
        };
        self.changes.iter().for_each(|change| field("when:    ", "条件：", &one_line(change)));
        self.seen.check.iter().for_each(|holds| {
            field(
                "check:   ",
                "检查：",
                if *holds { language.pick("true", "成立") } else { language.pick("FALSE", "不成立") },
            )
        });
        // Start just before the first line that differs.
        let same = self.seen.console.iter().zip(&natural.console).take_while(|(own, natural)| own == natural).count();
        let skipped =
            if self.seen.console.len() > LINES_SHOWN && !self.changes.is_empty() { same.saturating_sub(2) } else { 0 };
        let omitted =
            |count: usize| (count > 0).then(|| format!("… {count} {}", language.pick("more lines", "行未显示")));
        let shown = self.seen.console.iter().skip(skipped).take(LINES_SHOWN).map(|line| one_line(&clip(line, 300)));
        let after = omitted(self.seen.console.len().saturating_sub(skipped + LINES_SHOWN));
        omitted(skipped).into_iter().chain(shown).chain(after).for_each(|line| field("prints:  ", "输出：", &line));
        self.seen
            .warnings
            .iter()
            .take(LINES_SHOWN)
            .for_each(|line| field("warns:   ", "警告：", &one_line(&clip(line, 300))));
        self.seen.errors.iter().take(LINES_SHOWN).for_each(|error| {
            field("throws:  ", "异常：", &error.lines().take(5).map(str::trim).collect::<Vec<_>>().join(" "))
        });
        if let Some((own, natural)) =
            self.seen.dom.as_ref().zip(natural.dom.as_ref()).filter(|(own, natural)| own != natural)
        {
            let same = own.bytes().zip(natural.bytes()).take_while(|(own, natural)| own == natural).count();
            let excerpt = |dom: &str| {
                one_line(&clip(
                    &dom[dom.floor_char_boundary(same.saturating_sub(DOM_CONTEXT_BYTES))..],
                    2 * DOM_CONTEXT_BYTES,
                ))
            };
            field("DOM has: ", "DOM 为：", &format!("…{}", excerpt(own)));
            field("and not: ", "而不是：", &format!("…{}", excerpt(natural)));
        }
        self.seen.ending.iter().for_each(|ending| field("ends:    ", "结局：", &one_line(ending)));
        if with_token {
            field("replay:  ", "重放：", &format!("--schedule {}", self.schedule));
        }
    }
}

impl Report {
    /// A lesson's tokens are of no use, since its server is gone when it ends.
    pub fn in_words(&self, language: Language, with_tokens: bool) -> String {
        let mut lines = Vec::new();
        for (outcome, number) in self.outcomes.iter().zip(1..) {
            let natural = if outcome.changes.is_empty() {
                language.pick(", in the natural order", "（自然顺序）")
            } else {
                ""
            };
            lines.push(format!("{} {number}{natural}", language.pick("Outcome", "结果")));
            outcome.describe(&self.outcomes[0].seen, language, with_tokens, &mut lines);
            lines.push(String::new());
        }
        lines.push(self.summary(language));
        if let Some(request) = &self.first_unexplored {
            let count = self.unexplored;
            lines.push(language.pick(
                format!("{count} unexplored: in those orders a request ({request}) would meet a different server. --live sends every run's requests for real."),
                format!("{count} 种顺序未探索：其中的请求（{request}）会遇到状态不同的服务器。--live 会真实发送每次运行的请求。"),
            ));
        }
        if let Some([first, second]) = &self.overlapping {
            lines.push(one_line(&language.pick(
                format!("Not tried: the server may take requests that overlap ({first}, {second}) in another order than they were sent."),
                format!("未尝试：服务器处理同时进行的请求（{first}、{second}）的顺序可能与发出的顺序不同。"),
            )));
        }
        if self.unrepeatable > 0 {
            let count = self.unrepeatable;
            lines.push(language.pick(
                format!("{count} of the orders could not be brought about: the program depends on something that tabscope does not control."),
                format!("{count} 种顺序无法复现：程序依赖于 tabscope 无法控制的因素。"),
            ));
        }
        if with_tokens && self.outcomes.len() > 1 {
            let command = if self.is_node { "tabscope node" } else { "tabscope run" };
            lines.push(language.pick(
                format!("Give a token to `{command}`, with --explain to see why."),
                format!("把令牌交给 `{command}`，加上 --explain 可查看原因。"),
            ));
        }
        lines.join("\n")
    }

    fn summary(&self, language: Language) -> String {
        let (outcomes, runs, plural) = (self.outcomes.len(), self.runs, |count| if count == 1 { "" } else { "s" });
        let (english, chinese) = match self.stopped_by {
            None if self.exhausted && self.overlapping.is_some() => {
                ("The search was exhausted: its events can come in no other order.", "已穷尽事件的所有顺序。")
            }
            None if self.exhausted => {
                ("The search was exhausted: no other order is allowed.", "已穷尽所有允许的顺序。")
            }
            None => ("The search was not exhausted.", "搜索未穷尽。"),
            Some(Stop::Runs) => ("Stopped by --runs, so there may be more.", "达到 --runs 上限，可能还有其他结果。"),
            Some(Stop::Timeout) if runs == 0 => (
                "Not one run ended within --timeout. If it never goes idle, say where a run ends with --until EXPR or --for SECONDS.",
                "在 --timeout 之内没有一次运行结束。如果它永远不会空闲，请用 --until EXPR 或 --for SECONDS 指定运行在何处结束。",
            ),
            Some(Stop::Timeout) => {
                ("Stopped by --timeout, so there may be more.", "达到 --timeout 上限，可能还有其他结果。")
            }
            Some(Stop::Interrupted) => ("Interrupted, so there may be more.", "已中断，可能还有其他结果。"),
            Some(Stop::Check) => {
                ("Stopped, since the check both holds and fails.", "检查既有成立也有不成立的情况，已停止。")
            }
        };
        language.pick(
            format!("{outcomes} outcome{} in {runs} run{}. {english}", plural(outcomes), plural(runs)),
            format!("运行 {runs} 次，得到 {outcomes} 种结果。{chinese}"),
        )
    }
}
