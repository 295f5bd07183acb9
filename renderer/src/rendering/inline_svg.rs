//! An `svg` element as a picture. Blitz gives usvg only its markup. This adds what the page's style sheets
//! say, the size of its box, and what it uses from elsewhere in the page.

use super::{boxes, fonts};
use blitz_dom::node::SvgImageData;
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use html5ever::{local_name, ns};
use peniko::color::{Srgb, parse_color};
use rustc_hash::{FxHashMap, FxHashSet};
use style::properties::PropertyDeclaration;
use style::rule_tree::CascadeOrigin;

const INHERITED: [&str; 16] = [
    "color",
    "fill",
    "fill-opacity",
    "fill-rule",
    "font-family",
    "font-size",
    "font-style",
    "font-weight",
    "stroke",
    "stroke-dasharray",
    "stroke-dashoffset",
    "stroke-linecap",
    "stroke-linejoin",
    "stroke-miterlimit",
    "stroke-opacity",
    "stroke-width",
];
/// Those of the outermost element apply to its box, which Blitz paints.
const OF_INNER_ELEMENTS: [&str; 3] = ["display", "opacity", "visibility"];

/// Those that were in view in the last frame, by their source.
#[derive(Default)]
pub struct Pictures(FxHashMap<String, Option<SvgImageData>>);

impl Pictures {
    pub fn update(
        &mut self,
        document: &BaseDocument,
        shown: impl Iterator<Item = TwinId>,
    ) -> Vec<(TwinId, SvgImageData)> {
        let (mut known, mut pictures) = (std::mem::take(&mut self.0), Vec::new());
        let shown = shown.filter_map(|twin| document.get_node(twin));
        for svg in shown.filter(|node| node.data.is_element_with_tag_name(&local_name!("svg"))) {
            let picture = self.0.entry(source_of(document, svg)).or_insert_with_key(|source| {
                let parse = || SvgImageData::from_data(source.as_bytes(), &fonts::svg_options(source.as_bytes())).ok();
                known.remove(source).unwrap_or_else(parse)
            });
            pictures.extend(picture.clone().map(|picture| (svg.id, picture)));
        }
        pictures
    }
}

fn source_of(document: &BaseDocument, svg: &Node) -> String {
    let mut writer = Writer { document, text: String::new(), ids: FxHashSet::default(), wanted: Vec::new() };
    writer.open(svg, true);
    svg.children.iter().for_each(|child| writer.write(svg.with(*child)));
    writer.text += "<defs>";
    while let Some(id) = writer.wanted.pop() {
        if writer.ids.insert(id.clone()) {
            document.get_element_by_id(&id).into_iter().for_each(|used| writer.write(svg.with(used)));
        }
    }
    writer.text + "</defs></svg>"
}

struct Writer<'a> {
    document: &'a BaseDocument,
    text: String,
    /// Those that were written, and those that were referred to.
    ids: FxHashSet<String>,
    wanted: Vec<String>,
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// HTML allows names that XML does not, such as `@click`.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

impl Writer<'_> {
    fn write(&mut self, node: &Node) {
        if let Some(text) = node.text_data() {
            self.text += &escape(&text.content);
        }
        let name = node.element_data().map(|element| &element.name);
        let Some(name) = name.filter(|name| name.ns == ns!(svg) && is_plain_name(&name.local)) else { return };
        self.open(node, false);
        node.children.iter().for_each(|child| self.write(node.with(*child)));
        self.text += &format!("</{}>", &*name.local);
    }

    fn open(&mut self, node: &Node, is_outermost: bool) {
        let Some(element) = node.element_data() else { return };
        let own = element.attrs().iter().map(|attribute| (attribute.name.local.to_string(), attribute.value.clone()));
        let mut attributes: std::collections::BTreeMap<String, String> =
            own.filter(|(name, _)| is_plain_name(name) && name != "xmlns").collect();
        // Stylo does not know some of SVG's properties, such as `text-anchor`.
        for declaration in attributes.remove("style").unwrap_or_default().split(';') {
            let Some((name, value)) = declaration.split_once(':').map(|(name, value)| (name.trim(), value.trim()))
            else {
                continue;
            };
            if is_plain_name(name) && name != "transform" {
                attributes.insert(name.into(), value.into());
            }
        }
        let declared = self.declared(node);
        let inner = OF_INNER_ELEMENTS.iter().filter(|_| !is_outermost);
        for name in INHERITED.iter().chain(inner).copied() {
            if declared.contains(name) || (is_outermost && !attributes.contains_key(name)) {
                attributes.insert(name.into(), self.document.resolved_style_value(node.id, name));
            }
        }
        if is_outermost {
            let size = boxes::content_box(node).size();
            attributes.retain(|name, _| !OF_INNER_ELEMENTS.contains(&name.as_str()));
            attributes.insert("xmlns".into(), ns!(svg).to_string());
            attributes.extend([("width".into(), size.width.to_string()), ("height".into(), size.height.to_string())]);
        }
        self.text += &format!("<{}", &*element.name.local);
        for (name, value) in attributes {
            let value = self.for_usvg(node, &name, value);
            if !value.is_empty() {
                self.text += &format!(" {name}=\"{}\"", escape(&value));
            }
        }
        self.text.push('>');
    }

    /// The properties that the page's own rules set on it.
    fn declared(&self, node: &Node) -> FxHashSet<String> {
        let (Some(style), guard) = (node.primary_styles(), self.document.guard().read()) else {
            return FxHashSet::default();
        };
        let rules = style.rules.iter().flat_map(|rules| rules.self_and_ancestors()).filter(|rule| {
            let origin = rule.cascade_level().origin();
            matches!(origin, CascadeOrigin::Author | CascadeOrigin::Animations | CascadeOrigin::Transitions)
        });
        let declarations =
            rules.filter_map(|rule| rule.style_source()).flat_map(|source| source.read(&guard).declarations());
        // Stylo sees no presentation attributes, so usvg knows better what is inherited.
        let declarations = declarations.filter(|it| !matches!(it, PropertyDeclaration::CSSWideKeyword(_)));
        declarations.map(|declaration| declaration.id().name().into_owned()).collect()
    }

    /// usvg knows no variables, no newer colours, and only references within its own text.
    fn for_usvg(&mut self, node: &Node, name: &str, mut value: String) -> String {
        if let Some(inside) = value.strip_prefix("var(").and_then(|rest| rest.strip_suffix(')')) {
            let (variable, fallback) = inside.split_once(',').unwrap_or((inside, ""));
            let own = self.document.resolved_style_value(node.id, variable.trim());
            value = if own.is_empty() { fallback.trim().into() } else { own };
        }
        let is_reference = name == "href" && !node.data.is_element_with_tag_name(&local_name!("image"));
        if let Some((_, rest)) = value.split_once('#').filter(|_| is_reference || value.starts_with("url(")) {
            let id = rest.split(['"', '\'', ')']).next().unwrap_or_default();
            self.wanted.push(id.into());
            return if is_reference { format!("#{id}") } else { format!("url(#{id})") };
        }
        match name {
            "id" => _ = self.ids.insert(value.clone()),
            _ if value.eq_ignore_ascii_case("currentcolor") => return "currentColor".into(),
            "color" | "fill" | "stroke" | "stop-color" => {
                if let Ok(color) = parse_color(&value) {
                    return format!("{:x}", color.to_alpha_color::<Srgb>().to_rgba8());
                }
            }
            _ => {}
        }
        value
    }
}
