//! Keeps what `gui` has said of elements' styles, until the page changes or the task ends.
//!
//! A script that walks the page, as a test's locator does, asks the same few questions of every element. Each wait for
//! `gui` costs far more than its answer, so once a question has been repeated it is put for the next elements too.

use super::{document, frames};
use crate::dom::{Dom, NodeId, dom};
use crate::rendering::{Freshness, View};
use rustc_hash::FxHashMap;

const MOST_READ_AHEAD: usize = 64;

/// Scrolling must not change the answer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Question {
    Value {
        name: String,
        pseudo: Option<String>,
    },
    /// The answer is an empty text if it has one.
    HasBox,
}

pub type Answers = FxHashMap<Question, FxHashMap<NodeId, Option<String>>>;

impl Question {
    fn freshness(&self) -> Freshness {
        // Blitz makes the nodes of pseudo-elements as it lays out.
        if matches!(self, Question::Value { pseudo: None, .. }) { Freshness::Style } else { Freshness::Layout }
    }

    fn answer(&self, view: &View, dom: &Dom, element: NodeId) -> Option<String> {
        match self {
            Question::Value { name, pseudo } => view.computed_value(dom, element, name, pseudo.as_deref()),
            Question::HasBox => view.measure(dom, element).map(|_| String::new()),
        }
    }
}

pub(super) fn forget_if_changed() {
    let document = document();
    if dom().changes(document.root).any {
        document.style_reads.take();
    }
}

pub fn read(element: NodeId, question: Question) -> Option<String> {
    forget_if_changed();
    let document = document();
    let count = match document.style_reads.borrow().get(&question) {
        Some(known) if known.contains_key(&element) => return known[&element].clone(),
        Some(known) => known.len().clamp(1, MOST_READ_AHEAD),
        None => 1,
    };
    let (root, asked) = (document.root, question.clone());
    let answers: Vec<(NodeId, Option<String>)> = frames::ask(question.freshness(), move |view, dom| {
        let onwards = std::iter::successors(Some(element), |node| dom.following_composed(*node, root));
        let elements = onwards.filter(|node| dom[*node].element().is_some()).take(count);
        elements.map(|element| (element, asked.answer(view, dom, element))).collect()
    });
    let answer = answers.first().and_then(|(_, answer)| answer.clone());
    document.style_reads.borrow_mut().entry(question).or_default().extend(answers);
    answer
}
