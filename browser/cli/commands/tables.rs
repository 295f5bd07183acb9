//! What `ps` prints.

use tabscope_browser::{Condition, Listing, ProcessListing};
use tabscope_protocol::text::{file_name, one_line};
use tabscope_trace::read::fit;
use tabscope_words::{Language, say};
use unicode_width::UnicodeWidthStr;

fn megabytes(bytes: u64) -> String {
    if bytes == 0 { "-".into() } else { format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)) }
}

fn layers(sandbox: &[&str]) -> String {
    if sandbox.is_empty() { "none".into() } else { sandbox.join("+") }
}

pub fn of_tabs(tabs: &[Listing], columns: usize, language: Language) -> String {
    let row = |[tab, pid, state, memory, sandbox]: [&str; 5], page: &str| {
        let start = format!("{tab:>3}  {pid:>7}  {state:<12}  {memory:>8}  {sandbox:<16}  ");
        format!("{start}{}", fit(&one_line(page), columns.saturating_sub(start.width()).max(16)))
    };
    let mut lines = vec![row(["TAB", "PID", "STATE", "MEMORY", "SANDBOX"], "PAGE")];
    for tab in tabs {
        let (memory, sandbox) = (megabytes(tab.memory), layers(&tab.sandbox));
        let page = match (tab.title.as_str(), tab.url.starts_with("data:")) {
            ("", _) => file_name(&tab.url),
            (title, true) => title.into(),
            (title, false) => format!("{title} ({})", file_name(&tab.url)),
        };
        let state = if tab.hidden && matches!(tab.state, Condition::Running) { "hidden" } else { tab.state.into() };
        lines.push(row([&tab.tab.0.to_string(), &tab.pid.to_string(), state, &memory, &sandbox], &page));
        let detail = match &tab.reason {
            Some(reason) => say!("shell.ended-by", reason),
            None => say!("shell.threads", threads = tab.threads.join(" ")),
        };
        let frames = tab.frames.iter().map(|frame| {
            say!("frames.listed", frame = file_name(&frame.url), pid = frame.pid, state = <&str>::from(frame.state))
        });
        for detail in std::iter::once(detail).chain(frames) {
            lines.push(format!(
                "{:14}{}",
                "",
                fit(&one_line(&detail.text(language)), columns.saturating_sub(14).max(16))
            ));
        }
    }
    lines.join("\n")
}

pub fn of_processes(processes: &[ProcessListing], columns: usize) -> String {
    let row = |[pid, kind, memory, cpu, tabs, site]: [&str; 6]| {
        let line = format!("{pid:>12}  {kind:<12}  {memory:>8}  {cpu:>8}  {tabs:<6}  {}", one_line(site));
        fit(line.trim_end(), columns.max(60)).to_string()
    };
    let of_process = |process: &ProcessListing| {
        let tabs: Vec<String> = process.tabs.iter().map(|tab| tab.0.to_string()).collect();
        let (pid, cpu, site) = (process.pid.to_string(), format!("{:.2} s", process.cpu), process.site.as_deref());
        row([&pid, process.kind.into(), &megabytes(process.memory), &cpu, &tabs.join(","), site.unwrap_or_default()])
    };
    let heading = row(["PID", "PROCESS", "MEMORY", "CPU", "TABS", "SITE"]);
    [heading].into_iter().chain(processes.iter().map(of_process)).collect::<Vec<_>>().join("\n")
}
