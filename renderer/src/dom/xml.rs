//! XML text to a tree, by roxmltree. As in Chromium, the tree up to an error stays.

use super::{Attribute, Dom, Kind, NodeId};
use html5ever::{QualName, ns};
use roxmltree::{Error, Node, NodeType, ParsingOptions};
use tabscope_protocol::limits::TREE_DEPTH;

/// roxmltree joins a CDATA section to the text around it, unless these instructions stand between them.
const CDATA_START: &str = "<?tabscope-cdata?>";
const CDATA_END: &str = "<?tabscope-end?>";
/// How often a text with an error is cut shorter or has a tag closed, in search of a part that parses.
const REPAIRS: usize = 64;

fn parse(text: &str) -> Result<roxmltree::Document<'_>, Error> {
    roxmltree::Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
}

/// Gives the error, if the text is not well formed.
pub fn parse_into(dom: &mut Dom, document: NodeId, text: &str) -> Option<String> {
    let marked = mark_cdata(text);
    let (usable, fault) = match parse(&marked) {
        Ok(tree) => return build(dom, document, &tree),
        Err(error) => (part_before(&marked, &error), parse(text).err().unwrap_or(error)),
    };
    usable.iter().flat_map(|text| parse(text)).for_each(|tree| _ = build(dom, document, &tree));
    Some(fault.to_string())
}

fn mark_cdata(text: &str) -> String {
    let (mut marked, mut rest) = (String::new(), text);
    while let Some((before, (data, after))) =
        rest.split_once("<![CDATA[").and_then(|(before, inside)| Some((before, inside.split_once("]]>")?)))
    {
        marked.extend([before, CDATA_START, "<![CDATA[", data, "]]>", CDATA_END]);
        rest = after;
    }
    marked + rest
}

/// The text before the error, with its open elements closed.
fn part_before(text: &str, error: &Error) -> Option<String> {
    let ends_early = matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream);
    let lines: usize = text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
    let column = text[lines..].char_indices().nth(error.pos().col as usize - 1).filter(|_| !ends_early);
    let (mut part, mut end_tags) = (&text[..column.map_or(text.len(), |(offset, _)| lines + offset)], String::new());
    for _ in 0..REPAIRS {
        let closed = [part, &end_tags].concat();
        // An end tag that fits no element makes the parser name the one that is open.
        match (parse(&closed).map(drop), parse(&format!("{closed}</tabscope-none>")).map(drop)) {
            (Ok(()), _) => return Some(closed),
            (_, Err(Error::UnexpectedCloseTag(open, ..))) => end_tags += &format!("</{open}>"),
            _ => (part, end_tags) = (&part[..part.rfind(['<', '&'])?], String::new()),
        }
    }
    None
}

fn build(dom: &mut Dom, document: NodeId, tree: &roxmltree::Document) -> Option<String> {
    let mut doctype = doctype(tree);
    let mut open = vec![(document, tree.root().children())];
    while let Some((parent, children)) = open.last_mut() {
        let (parent, Some(node)) = (*parent, children.next()) else {
            open.pop();
            continue;
        };
        if let Some((_, parts)) = doctype.take_if(|(offset, _)| *offset < node.range().start) {
            let created = dom.create(document, Kind::Doctype(Box::new(parts)));
            dom.insert(parent, created, None);
        }
        let Some(created) = create(dom, document, node) else { continue };
        dom.insert(parent, created, None);
        if open.len() >= TREE_DEPTH {
            return Some(format!("elements are nested more than {TREE_DEPTH} deep"));
        }
        open.push((dom[created].element().and_then(|template| template.contents).unwrap_or(created), node.children()));
    }
    None
}

/// Its offset, and its name and ids.
fn doctype(tree: &roxmltree::Document) -> Option<(usize, [String; 3])> {
    let prolog = &tree.input_text()[..tree.root_element().range().start];
    let is_in_a_node = |offset: &usize| tree.root().children().any(|node| node.range().contains(offset));
    let offset = prolog.match_indices("<!DOCTYPE").map(|(offset, _)| offset).find(|offset| !is_in_a_node(offset))?;
    let head = prolog[offset..].split(['[', '>']).next()?;
    let (mut words, mut ids) = (head.split_whitespace().skip(1), head.split(['"', '\'']).skip(1).step_by(2));
    let (name, is_public) = (words.next()?, words.next() == Some("PUBLIC"));
    let public_id = if is_public { ids.next() } else { None };
    Some((offset, [Some(name), public_id, ids.next()].map(|part| part.unwrap_or_default().into())))
}

fn create(dom: &mut Dom, document: NodeId, node: Node) -> Option<NodeId> {
    let starts_cdata = |node: Node| &node.document().input_text()[node.range()] == CDATA_START;
    let text = || node.text().unwrap_or_default().to_string();
    let kind = match (node.node_type(), node.pi()) {
        (NodeType::Element, _) => return Some(create_element(dom, document, node)),
        (NodeType::Comment, _) => Kind::Comment(text().replace(CDATA_START, "").replace(CDATA_END, "")),
        (NodeType::Text, _) if node.prev_sibling().is_some_and(starts_cdata) => Kind::CData(text()),
        (NodeType::Text, _) => Kind::Text(text()),
        (_, Some(pi)) if !pi.target.starts_with("tabscope-") => {
            Kind::Instruction(Box::new((pi.target.into(), pi.value.unwrap_or_default().into())))
        }
        _ => return None,
    };
    Some(dom.create(document, kind))
}

fn create_element(dom: &mut Dom, document: NodeId, node: Node) -> NodeId {
    let source = node.document().input_text();
    let name = |written: &str, namespace: Option<&str>, local: &str| {
        let written = written.split(|c: char| c.is_whitespace() || "/>=".contains(c)).next().unwrap_or_default();
        QualName::new(
            written.split_once(':').map(|(prefix, _)| prefix.into()),
            namespace.unwrap_or_default().into(),
            local.into(),
        )
    };
    let is_inherited = |namespace: &&roxmltree::Namespace| {
        node.parent_element().is_some_and(|it| it.namespaces().any(|it| it == *namespace))
    };
    let declarations = node.namespaces().filter(|namespace| !is_inherited(namespace)).map(|namespace| Attribute {
        name: QualName::new(
            namespace.name().map(|_| "xmlns".into()),
            ns!(xmlns),
            namespace.name().unwrap_or("xmlns").into(),
        ),
        value: namespace.uri().into(),
    });
    let attributes = node
        .attributes()
        .map(|it| Attribute { name: name(&source[it.range()], it.namespace(), it.name()), value: it.value().into() });
    let tag = name(&source[node.range().start + 1..], node.tag_name().namespace(), node.tag_name().name());
    let element = dom.create_element(document, tag, declarations.chain(attributes).collect());
    // No script of a parsed document ever runs.
    dom[element].element_mut().into_iter().for_each(|script| script.set(super::State::Started, true));
    element
}
