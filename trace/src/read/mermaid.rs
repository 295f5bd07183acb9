//! Writes a sequence as a Mermaid diagram: <https://mermaid.js.org/syntax/sequenceDiagram.html>

use super::event::Kind;
use super::sequence::Sequence;
use super::terminal::line;
use std::io::{self, Write};

const LABEL_COLUMNS: usize = 80;

pub fn draw(sequence: &Sequence, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "sequenceDiagram")?;
    for (position, lifeline) in sequence.lifelines.iter().enumerate() {
        let name = format!("{} {}", lifeline.process, lifeline.thread);
        writeln!(out, "    participant p{position} as {}", escape(&name))?;
    }
    for row in &sequence.rows {
        let (from, to, label) = (row.from, row.to, escape(&row.label) + &row.took);
        match row.kind {
            _ if from == to => writeln!(out, "    Note over p{from}: {label}")?,
            Kind::Message => writeln!(out, "    p{from}->>p{to}: {label}")?,
            _ => writeln!(out, "    p{from}-->>p{to}: {label}")?,
        }
    }
    match (&sequence.remark, sequence.lifelines.len()) {
        (None, _) => Ok(()),
        (Some(remark), 0) => writeln!(out, "    %% {remark}"),
        (Some(remark), count) => writeln!(out, "    Note over p0,p{}: {}", count - 1, escape(remark)),
    }
}

/// Every character becomes an entity code, unless it is known to mean nothing to Mermaid, HTML and Markdown.
fn escape(text: &str) -> String {
    let (text, mut safe) = (line(text.trim(), LABEL_COLUMNS), String::new());
    for c in text.chars() {
        // Mermaid reads a label that begins with `wrap:` or `nowrap:` as a directive.
        let is_plain_colon = c == ':' && !safe.is_empty() && !safe.to_lowercase().ends_with("wrap");
        let is_east_asian = c > '\u{3000}' && c != '\u{feff}';
        if c.is_alphanumeric() || is_east_asian || is_plain_colon || " .,_-+=/()[]!?'…".contains(c) {
            safe.push(c);
        } else {
            safe += &format!("#{};", u32::from(c));
        }
    }
    if safe.is_empty() { "?".to_string() } else { safe }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_inside_its_label() {
        assert_eq!(escape("log: 你好，world"), "log: 你好，world");
        assert_eq!(escape("a;p0->>p1\nend"), "a#59;p0-#62;#62;p1#92;nend");
        assert_eq!(escape("<b>#35;%%{`$\u{2028}\""), "#60;b#62;#35;35#59;#37;#37;#123;#96;#36;#8232;#34;");
        assert_eq!(escape("wrap:x"), "wrap#58;x");
        assert_eq!(escape(" "), "?");
    }
}
