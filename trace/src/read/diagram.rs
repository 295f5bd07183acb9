//! Draws a sequence for the terminal: time runs down, with narrow lifelines on the left and the
//! words on the right, so that a dozen threads fit into 80 columns.

use super::event::Kind;
use super::sequence::{Row, Sequence};
use super::terminal::{line, moment, split_at_column};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// The names come again after so many rows, since they scroll away.
const ROWS_PER_HEADING: usize = 60;
const NARROWEST_LABEL: usize = 20;
/// A console line or a crash may take this many lines. Other labels get one.
const MOST_LINES: usize = 4;

struct Diagram<'a> {
    sequence: &'a Sequence,
    time_columns: usize,
    /// From one lifeline to the next.
    pitch: usize,
    label_columns: usize,
    /// When each lifeline's latest work ends.
    busy_until: Vec<f64>,
}

pub fn draw(sequence: &Sequence, columns: usize, out: &mut dyn Write) -> io::Result<()> {
    let lifelines = sequence.lifelines.len();
    let time_columns = sequence.rows.iter().map(|row| moment(row.start).len()).max().unwrap_or(0);
    let pitch = (columns / 3 / lifelines.max(1)).clamp(2, 6);
    let label_columns = columns.saturating_sub(time_columns + 1 + pitch * lifelines).max(NARROWEST_LABEL);
    let mut diagram = Diagram { sequence, time_columns, pitch, label_columns, busy_until: vec![f64::MIN; lifelines] };

    let same =
        |a: &Row, b: &Row| (a.from, a.to, &a.label, &a.took, &a.site) == (b.from, b.to, &b.label, &b.took, &b.site);
    for (number, run) in sequence.rows.chunk_by(same).enumerate() {
        if number.is_multiple_of(ROWS_PER_HEADING.max(lifelines * 6)) {
            diagram.heading(out)?;
        }
        diagram.row(run, out)?;
    }
    sequence.remark.iter().try_for_each(|remark| writeln!(out, "{remark}"))
}

impl Diagram<'_> {
    /// A staircase of names, each on top of its lifeline.
    fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let (lifelines, width) = (&self.sequence.lifelines, self.time_columns);
        for (position, lifeline) in lifelines.iter().enumerate() {
            let unit = if position + 1 == lifelines.len() { "ms" } else { "" };
            let earlier = format!("│{}", " ".repeat(self.pitch - 1)).repeat(position);
            let name = format!("{} {}", lifeline.process, lifeline.thread);
            writeln!(out, "{unit:>width$} {earlier}┌ {}", name.trim_end())?;
        }
        Ok(())
    }

    /// One row, which stands for all of a run of equal ones.
    fn row(&mut self, run: &[Row], out: &mut dyn Write) -> io::Result<()> {
        let (row, width) = (&run[0], self.time_columns);
        let mut cells = self.lifelines_at(row.start);
        let (from, to) = (row.from * self.pitch, row.to * self.pitch);
        if from < to {
            cells[from..to].fill('─');
            (cells[from], cells[to - 1]) = ('├', '>');
        } else if to < from {
            cells[to + 1..from].fill('─');
            (cells[to + 1], cells[from]) = ('<', '┤');
        } else {
            cells[from] = mark(row.kind);
        }
        if matches!(row.kind, Kind::Task | Kind::Gui) {
            self.busy_until[row.from] = run.iter().map(|row| row.end).fold(self.busy_until[row.from], f64::max);
        }

        let mut time = moment(row.start);
        for text in self.label_lines(row, run.len()) {
            writeln!(out, "{time:>width$} {}{text}", cells.iter().collect::<String>())?;
            (time, cells) = (String::new(), self.lifelines_at(row.start));
        }
        Ok(())
    }

    fn lifelines_at(&self, time: f64) -> Vec<char> {
        let mut cells = vec![' '; self.busy_until.len() * self.pitch];
        for (position, until) in self.busy_until.iter().enumerate() {
            cells[position * self.pitch] = if *until > time { '┃' } else { '│' };
        }
        cells
    }

    fn label_lines(&self, row: &Row, times: usize) -> Vec<String> {
        let label = if times > 1 { format!("{times}× {}", row.label) } else { row.label.clone() };
        let whole = format!("{label}{}  {}", row.took, row.site);
        if whole.width() <= self.label_columns {
            return vec![whole.trim_end().to_string()];
        }
        let most = if matches!(row.kind, Kind::Console | Kind::Crash) { MOST_LINES } else { 1 };
        let (mut lines, mut rest) = (Vec::new(), label.as_str());
        while lines.len() + 1 < most && rest.width() > self.label_columns {
            let (first, more) = split_at_column(rest, self.label_columns);
            lines.push(first.to_string());
            rest = more;
        }
        lines
            .push(line(rest, self.label_columns.saturating_sub(row.took.width()).max(NARROWEST_LABEL / 2)) + &row.took);
        lines
    }
}

fn mark(kind: Kind) -> char {
    match kind {
        Kind::Task | Kind::Gui => '█',
        Kind::Microtask => '*',
        Kind::Console => '»',
        Kind::Crash => 'X',
        Kind::Phase => '═',
        _ => 'o',
    }
}
