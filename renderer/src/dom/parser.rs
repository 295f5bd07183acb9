//! <https://html.spec.whatwg.org/multipage/parsing.html>

use super::sink::{Handle, Sink};
use super::{Kind, NodeId, dom};
use html5ever::buffer_queue::BufferQueue;
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tokenizer::{TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};
use html5ever::tree_builder::{QuirksMode, TreeBuilder};
use html5ever::{ParseOpts, TokenizerResult};
use std::cell::Cell;
use tabscope_protocol::trace::{Activity, GuiWork, Span};

/// A custom element that the parser has stopped at. Glue constructs the real one, and inserts it.
#[derive(Clone, Copy)]
pub struct Unconstructed {
    /// It has the name and the attributes, and is in no tree.
    pub placeholder: NodeId,
    pub parent: NodeId,
    pub before: Option<NodeId>,
}

/// html5ever's tree builder, made to stop at a custom element as it does at a script.
struct Builder {
    tree: TreeBuilder<Handle, Sink>,
    unconstructed: Cell<Option<Unconstructed>>,
}

impl Builder {
    /// Takes the node that was just inserted out again, if it has a definition.
    fn take_back_custom_element(&self) -> Option<Unconstructed> {
        let dom = &mut *dom();
        let placeholder = self.tree.sink.inserted.borrow_mut().pop_if(|node| dom.has_definition(*node))?;
        let (parent, before) = (dom[placeholder].parent?, dom[placeholder].next);
        dom.remove(placeholder);
        Some(Unconstructed { placeholder, parent, before })
    }
}

impl TokenSink for Builder {
    type Handle = Handle;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Handle> {
        let is_start_tag = matches!(&token, Token::TagToken(tag) if tag.kind == TagKind::StartTag);
        let count = || self.tree.sink.inserted.borrow().len();
        let (count_before, result) = (count(), self.tree.process_token(token, line));
        // The tokenizer cannot stop where raw text begins, so a customized `textarea` or `style` is upgraded later.
        if is_start_tag
            && matches!(result, TokenSinkResult::Continue)
            && count() > count_before
            && let Some(element) = self.take_back_custom_element()
        {
            self.unconstructed.set(Some(element));
            return TokenSinkResult::Script(Handle::new(element.placeholder, None));
        }
        result
    }

    fn end(&self) {
        self.tree.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.tree.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Parses the tab's own document, and stops at each script and each custom element that is defined.
pub struct DocumentParser {
    root: NodeId,
    tokenizer: Tokenizer<Builder>,
    /// The rest of the document, and on top of it what each running script has written.
    inputs: Vec<BufferQueue>,
    /// The line of the document, which written text does not move.
    written_lines: u64,
}

#[derive(Default)]
pub struct ParseStep {
    pub script: Option<NodeId>,
    pub custom: Option<Unconstructed>,
    pub line: u64,
    pub inserted: Vec<NodeId>,
}

impl DocumentParser {
    pub fn new(root: NodeId, html: &str) -> DocumentParser {
        DocumentParser::with_mode(root, html, false)
    }

    /// A `srcdoc` needs no doctype to be out of quirks mode.
    pub fn with_mode(root: NodeId, html: &str, iframe_srcdoc: bool) -> DocumentParser {
        let options = html5ever::tree_builder::TreeBuilderOpts { iframe_srcdoc, ..Default::default() };
        dom().set_being_parsed(root, true);
        let tree = TreeBuilder::new(Sink::new(root, true), options);
        let tokenizer = Tokenizer::new(Builder { tree, unconstructed: Cell::default() }, Default::default());
        let input = BufferQueue::default();
        input.push_back(html.into());
        DocumentParser { root, tokenizer, inputs: vec![input], written_lines: 0 }
    }

    /// What follows goes into `element` instead.
    pub fn substitute(&mut self, placeholder: NodeId, element: NodeId) {
        self.tokenizer.sink.tree.sink.substitutes.borrow_mut().insert(placeholder, element);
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
        let stopped_at = loop {
            match self.tokenizer.feed(&self.inputs[self.inputs.len() - 1]) {
                TokenizerResult::Script(script) => break Some(script.id),
                TokenizerResult::Done => break None,
                TokenizerResult::EncodingIndicator(_) => {}
            }
        };
        let custom = self.tokenizer.sink.unconstructed.take();
        let script = stopped_at.filter(|_| custom.is_none());
        if script.is_some() {
            self.inputs.push(BufferQueue::default());
        } else if end && custom.is_none() {
            self.tokenizer.end();
            dom().set_being_parsed(self.root, false);
        }
        let sink = &self.tokenizer.sink.tree.sink;
        let line = sink.script_line.get().saturating_sub(self.written_lines).max(1);
        ParseStep { script, custom, line, inserted: sink.inserted.take() }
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
pub fn parse_fragment(context: NodeId, html: &str, allows_shadow_roots: bool) -> NodeId {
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
    html5ever::driver::parse_fragment_for_element(
        Sink::new(holder, allows_shadow_roots),
        options,
        context,
        scripting,
        None,
    )
    .one(html);
    let dom = &mut *dom();
    // The parser puts all that it makes inside an `html` element.
    while let Some(child) = dom[holder].first_child.and_then(|html| dom[html].first_child) {
        dom.insert(fragment, child, None);
    }
    dom.orphans.push(holder);
    fragment
}

/// A document of its own, in which no script runs.
pub fn parse_document(html: &str, relative: NodeId, allows_shadow_roots: bool) -> NodeId {
    let (document, mut options) = (dom().create_document(true, relative), ParseOpts::default());
    options.tree_builder.scripting_enabled = false;
    html5ever::parse_document(Sink::new(document, allows_shadow_roots), options).one(html);
    document
}
