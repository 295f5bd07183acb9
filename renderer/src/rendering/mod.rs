//! Style, layout and paint, by Blitz. Its document is a mirror of our DOM that never leaves `gui`.

mod animations;
mod boxes;
mod caret;
mod control_sizes;
mod controls;
mod corrections;
pub mod css;
mod effects;
mod ellipsis;
pub mod fonts;
mod frames;
mod framesets;
mod geometry;
mod hit_test;
mod inline_svg;
mod keyframes;
mod layers;
mod media;
mod mirror;
mod overrides;
mod resources;
mod scoping;
mod sheets;
mod stacking;
mod stage;
mod sticky;
mod text_geometry;
mod top_layer;
mod tracks;

pub use animations::Motion;
pub use geometry::Measures;
pub use layers::Layers;
pub use media::Media;
pub use resources::image_size;

use crate::dom::{Dom, NodeId};
use crate::threads::watchdog;
use anyrender::Scene;
use blitz_dom::{BaseDocument, DocumentConfig, Point, StyleThreading, UserAgentStylesheet};
use blitz_traits::shell::{ColorScheme, Viewport};
use html5ever::{QualName, local_name, ns};
use std::sync::{Arc, LazyLock};
use style::selector_parser::RestyleDamage;
use tabscope_protocol::messages::Level;
use tabscope_protocol::settings::Instrument;
use tabscope_protocol::trace::{self, Activity, GuiWork, Record, Span};
use tabscope_runtime::browser::{settings, survive_panic};
use tabscope_runtime::console;

/// How much must be up to date for an answer.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Freshness {
    Any,
    Style,
    Layout,
    Picture,
}

pub struct View {
    /// Of the document that it shows.
    pub root: NodeId,
    /// It holds parts of the document's styles, so it is dropped first.
    corrections: rustc_hash::FxHashMap<blitz_dom::NodeId, corrections::Correction>,
    document: BaseDocument,
    mirror: mirror::Mirror,
    sheets: sheets::Sheets,
    resources: Arc<resources::Resources>,
    animations: animations::Animations,
    overrides: overrides::Overrides,
    sticky: sticky::Sticky,
    stage: stage::Stage,
    /// The fonts that scripts have added.
    faces: Vec<fonts::Face>,
    selected: Option<crate::dom::visuals::Selected>,
    /// Whether the user has been told so.
    has_too_many_rows: bool,
    freshness: Freshness,
    styled_at: layers::Moment,
    /// The task that last gave it something new, unless a frame has shown that.
    changed_in: Option<u64>,
    /// Of the animations that scripts run, by property.
    courses: Vec<(blitz_dom::NodeId, String, crate::dom::visuals::Course)>,
    /// The display list of the last frame.
    frame: Scene,
    /// Scroll offsets on their way from an old document to a new one.
    scrolled: Vec<(NodeId, Point<f64>)>,
    /// The focused text field, and how far its text is scrolled.
    field_scroll: Option<(NodeId, f32)>,
    has_failed: bool,
    /// Where its frames are.
    pub holes: Vec<(blitz_dom::NodeId, tabscope_protocol::frames::Hole)>,
}

/// The browser's own style sheets, parsed once.
pub fn own_sheets() -> Vec<UserAgentStylesheet> {
    static CONTROLS: LazyLock<UserAgentStylesheet> =
        LazyLock::new(|| UserAgentStylesheet::parse(include_str!("controls.css")));
    css::set_preferences();
    vec![UserAgentStylesheet::default_sheet(), CONTROLS.clone()]
}

fn new_document(resources: &Arc<resources::Resources>) -> BaseDocument {
    let (width, height) = settings().viewport;
    BaseDocument::new(DocumentConfig {
        viewport: Some(Viewport::new(width, height, 1.0, ColorScheme::Light)),
        base_url: Some(css::NO_BASE.into()),
        ua_stylesheets: own_sheets(),
        font_ctx: Some(fonts::installed()),
        net_provider: Some(resources.clone()),
        style_threading: StyleThreading::Sequential,
        ..DocumentConfig::default()
    })
}

/// Does what all documents share: finds the fonts, and digests the browser's own style sheets.
pub fn warm_up() {
    fonts::open_defaults();
    let mut view = View::new();
    let mut blitz = view.document.mutate();
    let root = blitz.create_element(QualName::new(None, ns!(html), local_name!("html")), Vec::new());
    let text = blitz.create_text_node("tabscope");
    blitz.append_children(root, &[text]);
    blitz.append_children(blitz.doc.root_node().id, &[root]);
    drop(blitz);
    view.document.resolve(0.0);
    // Stylo keeps its digest only while a document uses it.
    std::mem::forget(view);
}

pub fn has_style(dom: &Dom, root: NodeId) -> bool {
    let mut elements = dom.composed_subtree(root).filter_map(|node| dom[node].element());
    !dom.adopted_sheets.is_empty()
        || elements.any(|element| element.is_style_sheet_owner() || element.attribute("style").is_some())
}

pub fn mentions_transitions(dom: &Dom, root: NodeId) -> bool {
    let mut all = sheets::owners_in(dom, root).filter_map(|owner| sheets::sheet_of(dom, owner));
    all.any(|(css, _)| css.contains("transition"))
}

impl View {
    pub fn new() -> View {
        let resources = Arc::default();
        View {
            root: NodeId::PLACEHOLDER,
            corrections: Default::default(),
            document: new_document(&resources),
            mirror: Default::default(),
            sheets: Default::default(),
            resources,
            animations: Default::default(),
            overrides: Default::default(),
            sticky: Default::default(),
            stage: Default::default(),
            faces: Vec::new(),
            selected: None,
            has_too_many_rows: false,
            freshness: Freshness::Any,
            styled_at: Default::default(),
            changed_in: None,
            courses: Vec::new(),
            frame: Scene::default(),
            scrolled: Vec::new(),
            field_scroll: None,
            has_failed: false,
            holes: Vec::new(),
        }
    }

    /// A page can reach corners where Blitz panics. The mirror holds nothing that the DOM does
    /// not, so it is then built anew, and the tab lives.
    pub fn answer<T: Default>(
        &mut self,
        dom: &mut Dom,
        wanted: Freshness,
        seconds: f64,
        question: impl Fn(&mut View, &Dom) -> T,
    ) -> T {
        for _ in 0..2 {
            let answer = survive_panic(|| {
                self.refresh(dom, wanted, seconds);
                question(self, dom)
            });
            match answer {
                Some(answer) => return answer,
                None => self.start_over(dom),
            }
        }
        if !std::mem::replace(&mut self.has_failed, true) {
            console::print(Level::Warn, "tabscope cannot lay this page out; RUST_LOG=warn tells where it fails".into());
        }
        T::default()
    }

    fn start_over(&mut self, dom: &mut Dom) {
        // Blitz may have been cut short inside a traversal.
        if style::thread_state::get().is_layout() {
            style::thread_state::exit(style::thread_state::ThreadState::LAYOUT);
        }
        let scrolled = |(twin, node): (_, &NodeId)| Some((*node, *self.document.get_node(twin)?.scroll_offset()));
        let offsets = self.mirror.elements.iter().filter_map(|(twin, node)| scrolled((*twin, node)));
        self.scrolled.extend(offsets.filter(|(_, offset)| *offset != Point::ZERO));
        let (viewport, size) = (self.document.viewport_scroll(), self.size());
        self.corrections.clear();
        self.document = new_document(&self.resources);
        self.resize(size);
        self.holes.clear();
        self.document.set_viewport_scroll(viewport);
        (self.sheets, self.animations) = Default::default();
        (self.overrides, self.sticky, self.stage) = Default::default();
        self.faces.iter().for_each(|face| face.show_in(&mut self.document));
        self.mirror.forget(dom, self.root);
    }

    fn refresh(&mut self, dom: &mut Dom, wanted: Freshness, seconds: f64) {
        if wanted == Freshness::Any {
            return;
        }
        let has_changed = dom.changes(self.root).any || self.freshness == Freshness::Any;
        let is_later = self.styled_at.seconds != seconds;
        if has_changed {
            self.changed_in = Some(watchdog::latest_task());
        }
        if is_later {
            self.styled_at = layers::Moment { seconds, system: tabscope_protocol::os::now() };
        }
        if has_changed || (is_later && self.document.is_animating()) {
            let _style = Span::of(Activity::Gui(GuiWork::Style));
            self.restyle(dom, seconds);
            self.freshness = Freshness::Style;
        }
        let mut paint = None;
        if wanted >= Freshness::Layout && self.freshness < Freshness::Layout {
            // Without such damage, Blitz finds every box in its cache and only sorts them for painting.
            let layout = self.needs_layout().then(|| Span::of(Activity::Gui(GuiWork::Layout)));
            if layout.is_none() && wanted == Freshness::Picture {
                paint = Some(Span::of(Activity::Gui(GuiWork::Paint)));
            }
            self.sticky.release(&mut self.document);
            self.damage_anonymous_blocks();
            self.document.resolve(seconds);
            // Layout is where Blitz asks for background images, which may be here already.
            if self.resources.take_delivered() | self.mirror.prop_up_hollow_blocks(&mut self.document) {
                self.document.resolve(seconds);
            }
            if layout.is_some() && self.survey_layout(dom, seconds) {
                self.document.resolve(seconds);
            }
            self.extend_scrolling_area();
            self.sticky.stick(&mut self.document);
            self.place_caret(dom);
            self.freshness = Freshness::Layout;
        }
        if wanted > self.freshness {
            let _paint = paint.unwrap_or_else(|| Span::of(Activity::Gui(GuiWork::Paint)));
            self.paint(dom);
            self.freshness = Freshness::Picture;
        }
    }

    fn restyle(&mut self, dom: &mut Dom, seconds: f64) {
        if self.mirror.is_worn_out() && self.motion() != Motion::Finite {
            self.start_over(dom);
        }
        self.follow_media(dom);
        // By itself, Blitz takes in a new viewport or medium only when it lays out.
        self.document.stylist_device();
        let mut changes = std::mem::take(dom.changes(self.root));
        dom.changes(self.root).wants_frame = changes.wants_frame;
        changes.resources.drain(..).for_each(|(url, bytes)| self.resources.provide(url, bytes));
        changes.faces.iter().for_each(|face| face.show_in(&mut self.document));
        self.faces.append(&mut changes.faces);
        self.selected = changes.selected.or(self.selected);
        self.mirror.apply(dom, self.root, &changes, &mut self.document, &self.resources);
        self.overrides.restore(&mut self.document);
        self.show_canvases(dom);
        for (node, offset) in self.scrolled.drain(..) {
            let twin =
                dom[node].mirror.and_then(|twin| self.document.get_node_mut(twin)).filter(|twin| twin.is_element());
            twin.into_iter().for_each(|twin| *twin.scroll_offset_mut() = offset);
        }
        if changes.sheets {
            self.sheets.update(dom, self.root, &mut self.document);
        }
        self.document.handle_messages();
        self.mirror.has_markers = self.sheets.scoping.is_some();
        if let Some(scoping) = &mut self.sheets.scoping {
            scoping.update_markers(dom, self.root, &changes.nodes, &self.mirror, &mut self.document);
        }
        self.resources.take_delivered();
        if self.document.try_root_element().is_some() {
            self.document.resolve_stylist(seconds);
        }
        if self.animations.drop_stale_steering(&self.document) {
            self.override_styles(dom, seconds);
        }
        self.animations.observe(&self.document, &self.mirror, seconds);
        self.override_styles(dom, seconds);
    }

    fn needs_layout(&self) -> bool {
        let paint_only = RestyleDamage::RECALCULATE_OVERFLOW;
        let mut stack = vec![self.document.root_node()];
        while let Some(node) = stack.pop() {
            if node.damage().is_some_and(|damage| !paint_only.contains(damage)) {
                return true;
            }
            if node.has_damaged_descendants() || node.parent.is_none() {
                stack.extend(node.children.iter().filter_map(|child| self.document.get_node(*child)));
            }
        }
        false
    }

    fn paint(&mut self, dom: &Dom) {
        let mut frame = Scene::default();
        if self.document.try_root_element().is_some() {
            let caret = self.show_selection(dom);
            self.stage.paint(&mut self.document, caret, &mut frame);
        }
        let is_filmed = settings().instrument == Instrument::Steps && trace::is_recording() && frame != self.frame;
        (self.frame, self.changed_in) = (frame, None);
        if let Some(Ok(png)) = is_filmed.then(|| self.commit(None).png()) {
            trace::record(Record::Picture { png: &png });
        }
    }

    pub fn take_wanted_resources(&self) -> Vec<String> {
        self.resources.take_wanted()
    }

    pub fn provided_resource(&self, url: &str) -> Vec<u8> {
        self.resources.get(url).unwrap_or_default().into()
    }

    pub fn motion(&self) -> Motion {
        self.animations.motion()
    }

    pub fn take_animation_events(&mut self) -> Vec<animations::Event> {
        self.animations.take_events(&self.mirror)
    }

    pub fn css_animations(&self) -> Vec<animations::Description> {
        self.animations.describe(&self.mirror)
    }

    pub fn computed_value(&self, dom: &Dom, node: NodeId, name: &str, pseudo: Option<&str>) -> Option<String> {
        let twin = self.document.get_node(dom[node].mirror?)?;
        let styled = match pseudo {
            None => twin.id,
            Some("before") => twin.before()?,
            Some("after") => twin.after()?,
            Some(_) => return None,
        };
        let value = self.document.resolved_style_value(styled, name);
        Some(geometry::unrounded_size(self.document.get_node(styled)?, name, &value).unwrap_or(value))
    }

    pub fn supports(&self, condition: &str) -> bool {
        self.document.css_supports_condition(condition)
    }
}
