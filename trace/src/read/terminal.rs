//! Times, sites and a page's text, made fit for a terminal.

use super::event::MILLISECOND;
use tabscope_protocol::text::{clip, file_name, one_line};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Splits after as many characters as fill that many columns.
pub fn split_at_column(text: &str, columns: usize) -> (&str, &str) {
    let mut used = 0;
    let first_beyond = text.char_indices().find(|(_, c)| {
        used += c.width().unwrap_or(0);
        used > columns
    });
    text.split_at(first_beyond.map_or(text.len(), |(offset, _)| offset))
}

/// One harmless line of at most that many columns.
pub fn line(text: &str, columns: usize) -> String {
    // Without this limit, a line could hold any number of zero-width characters.
    fit(&one_line(&clip(text, columns * 8)), columns)
}

/// At most that many columns of the text.
pub fn fit(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        text.into()
    } else {
        format!("{}…", split_at_column(text, columns.saturating_sub(1)).0)
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", line(text.trim_end_matches('\n'), 200))
}

pub fn duration(microseconds: f64) -> String {
    let ms = microseconds.max(0.0) / MILLISECOND;
    match ms {
        ..0.095 => format!("{ms:.3} ms"),
        ..9.95 => format!("{ms:.1} ms"),
        ..9999.5 => format!("{ms:.0} ms"),
        _ => format!("{:.1} s", ms / 1e3),
    }
}

/// Milliseconds since the recording began, as `--from` takes them.
pub fn moment(microseconds: f64) -> String {
    format!("{:.2}", microseconds / MILLISECOND)
}

/// `app.js:3:14`.
pub fn short_site(site: &str) -> String {
    // A query may hold slashes and be long, and the position behind it must not be cut off.
    match split_site(site) {
        Some((url, row, column)) => format!("{}:{row}:{column}", line(&file_name(url), 40)),
        None => line(&file_name(site), 40),
    }
}

/// A site's URL, line and column.
pub fn split_site(site: &str) -> Option<(&str, usize, usize)> {
    let (rest, column) = site.rsplit_once(':')?;
    let (url, row) = rest.rsplit_once(':')?;
    Some((url, row.parse().ok()?, column.parse().ok()?))
}

/// A line of a file. Of a long one, the part around the column, which counts UTF-16 units from 1.
pub fn source_line(file: &str, row: usize, column: usize, columns: usize) -> Option<String> {
    let text = file.trim_start_matches('\u{feff}').lines().nth(row.checked_sub(1)?)?;
    let mut units = 0;
    let shown = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units + columns / 4 >= column
    });
    let (skipped, rest) = text.split_at(shown.map_or(0, |(offset, _)| offset));
    if text.trim().width() <= columns || skipped.trim().is_empty() {
        return Some(line(text.trim(), columns));
    }
    Some(format!("…{}", line(rest.trim_end(), columns - 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_move_the_cursor() {
        assert_eq!(line("a\x1b[2J\r\x08\n\u{9b}b", 80), r"a\u{1b}[2J\r\u{8}\n\u{9b}b");
        assert_eq!(short_site("file:///%1B%5B2J.js:3:4"), r"\u{1b}[2J.js:3:4");
    }

    #[test]
    fn chinese_is_two_columns_wide() {
        assert_eq!(line("事件循环", 8), "事件循环");
        assert_eq!(line("事件循环", 6), "事件…");
    }

    #[test]
    fn shows_the_part_of_a_long_line_that_a_site_points_at() {
        let file = format!("\u{feff}  first();\r\n{}here(){}", "中".repeat(500), "b".repeat(500));
        assert_eq!(source_line(&file, 1, 3, 16).as_deref(), Some("first();"));
        assert_eq!(source_line(&file, 2, 501, 16).as_deref(), Some("…中中中中here()…"));
        assert_eq!(source_line(&file, 0, 1, 16), None);
        assert_eq!(source_line(&file, usize::MAX, usize::MAX, 16), None);
    }
}
