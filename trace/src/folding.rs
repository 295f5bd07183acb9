//! `--explain` leaves out what libraries do among themselves, and says how much that was.

use crate::explain::{Line, Role};
use tabscope_protocol::text::is_library;
use tabscope_words::say;

/// Of one thread.
#[derive(Default)]
pub struct Folder {
    /// Headings that are told only if something of the user's happens under them, outermost first.
    untold: Vec<Line>,
    folded_tasks: usize,
}

impl Folder {
    /// Takes the next line, with its sites settled, and gives those to show now.
    pub fn pass(&mut self, line: Line) -> Vec<Line> {
        while let Some(ended) = self.untold.pop_if(|heading| heading.depth >= line.depth) {
            self.folded_tasks += usize::from(ended.role == Role::Task);
        }
        let is_in_a_library = self.untold.iter().any(|heading| heading.role != Role::Phase);
        let is_librarys = line.owner.as_deref().map_or(is_in_a_library && line.role != Role::Output, is_library);
        match line.role {
            Role::Phase => self.untold.push(line),
            Role::Task | Role::Microtask if is_librarys => self.untold.push(line),
            Role::Remark if is_librarys => {}
            _ => return self.tell(line),
        }
        Vec::new()
    }

    fn tell(&mut self, line: Line) -> Vec<Line> {
        let mut lines: Vec<Line> = self.untold.drain(..).chain([line]).collect();
        if self.folded_tasks > 0 {
            let count = std::mem::take(&mut self.folded_tasks);
            lines.insert(0, lines[0].beside(say!("narration.folded", count)));
        }
        lines.retain(|line| line.role != Role::Output);
        lines
    }
}
