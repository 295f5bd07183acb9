//! <https://html.spec.whatwg.org/multipage/parsing.html>

use super::sink::{Handle, Sink};
use super::{Kind, NodeId, dom};
use html5ever::buffer_queue::BufferQueue;
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tokenizer::Tokenizer;
use html5ever::tree_builder::{QuirksMode, TreeBuilder};
use html5ever::{ParseOpts, TokenizerResult};
use tabscope_protocol::trace::{Activity, GuiWork, Span};

/// Parses the tab's own document, and stops at each script.
pub struct DocumentParser {
    root: NodeId,
    tokenizer: Tokenizer<TreeBuilder<Handle, Sink>>,
    /// The rest of the document, and on top of it what each running script has written.
    inputs: Vec<BufferQueue>,
    /// The line of the document, which written text does not move.
    written_lines: u64,
}

#[derive(Default)]
pub struct ParseStep {
    pub script: Option<NodeId>,
    pub line: u64,
    pub inserted: Vec<NodeId>,
}

impl DocumentParser {
    pub fn new(root: NodeId, html: &str) -> DocumentParser {
        dom().set_being_parsed(root, true);
        let parser = html5ever::parse_document(Sink::new(root), ParseOpts::default());
        parser.input_buffer.push_back(html.into());
        DocumentParser { root, tokenizer: parser.tokenizer, inputs: vec![parser.input_buffer], written_lines: 0 }
    }

    /// Parses up to the next script. With none left, the document is complete.
    pub fn parse(&mut self) -> ParseStep {
        while self.inputs.len() > 1 {
            self.leave_script();
        }
        self.feed(true)
    }

    /// Parses what was written, and nothing that lies behind it.
    pub fn write(&mut self, text: &str) -> ParseStep {
        self.written_lines += text.matches('\n').count() as u64;
        self.inputs.last().into_iter().for_each(|input| input.push_back(text.into()));
        self.feed(false)
    }

    fn feed(&mut self, end: bool) -> ParseStep {
        let _parse = Span::of(Activity::Gui(GuiWork::Parse));
        let script = loop {
            match self.tokenizer.feed(&self.inputs[self.inputs.len() - 1]) {
                TokenizerResult::Script(script) => break Some(script.id),
                TokenizerResult::Done => break None,
                TokenizerResult::EncodingIndicator(_) => {}
            }
        };
        if script.is_some() {
            self.inputs.push(BufferQueue::default());
        } else if end {
            self.tokenizer.end();
            dom().set_being_parsed(self.root, false);
        }
        let sink = &self.tokenizer.sink.sink;
        let line = sink.script_line.get().saturating_sub(self.written_lines).max(1);
        ParseStep { script, line, inserted: sink.inserted.take() }
    }

    /// What the script wrote and the parser has not reached comes next in the text around it.
    pub fn leave_script(&mut self) {
        if let [.., outer, inner] = self.inputs.as_slice() {
            let left: Vec<StrTendril> = std::iter::from_fn(|| inner.pop_front()).collect();
            left.into_iter().rev().for_each(|text| outer.push_front(text));
            self.inputs.pop();
        }
    }

    pub fn unparsed(&self) -> String {
        let rest = self.inputs[0].clone();
        std::iter::from_fn(|| rest.pop_front()).map(String::from).collect()
    }
}

/// <https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments>
pub fn parse_fragment(context: NodeId, html: &str) -> NodeId {
    let mut options = ParseOpts::default();
    let (holder, fragment, context, scripting) = {
        let dom = &mut *dom();
        let document = dom[context].document;
        if dom.is_in_quirks_mode(context) {
            options.tree_builder.quirks_mode = QuirksMode::Quirks;
        }
        let [holder, fragment] = [(); 2].map(|()| dom.create(document, Kind::Fragment(None)));
        (holder, fragment, Handle::new(context, dom[context].name().cloned()), dom[document].connected)
    };
    options.tree_builder.scripting_enabled = scripting;
    options.tokenizer.discard_bom = false;
    html5ever::driver::parse_fragment_for_element(Sink::new(holder), options, context, scripting, None).one(html);
    let dom = &mut *dom();
    // The parser puts all that it makes inside an `html` element.
    while let Some(child) = dom[holder].first_child.and_then(|html| dom[html].first_child) {
        dom.insert(fragment, child, None);
    }
    dom.orphans.push(holder);
    fragment
}

/// A document of its own, in which no script runs.
pub fn parse_document(html: &str) -> NodeId {
    let (document, mut options) = (dom().create_document(true), ParseOpts::default());
    options.tree_builder.scripting_enabled = false;
    html5ever::parse_document(Sink::new(document), options).one(html);
    document
}
