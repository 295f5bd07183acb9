//! A frame for `compositor`: drawing commands, and the layers among them that can move or fade with no layout.
//! It refers to neither the DOM nor Blitz's document.

use super::stage::{self, Role};
use super::tracks::Track;
use super::{View, boxes, frames};
use anyrender::recording::RenderCommand;
use anyrender::{PaintScene, Scene};
use blitz_dom::{BaseDocument, Node, NodeId as TwinId};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use kurbo::{Affine, Point, Rect, Shape};
use rustc_hash::FxHashMap;
use std::ops::Range;
use style::properties::animated_properties::AnimationValue;
use style::properties::style_structs::Box as BoxStyle;
use style::values::animated::ToAnimatedValue;
use style::values::computed::Length;
use tabscope_protocol::os;
use tabscope_runtime::browser::survive_panic;

/// A moment, by the document's animation clock and by the system's.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub seconds: f64,
    pub system: u64,
}

#[derive(Default)]
pub struct Layers {
    scene: Scene,
    size: (u32, u32),
    styled_at: Moment,
    /// By the index of the command that opens the layer. None for one that only marks another.
    roles: FxHashMap<usize, Option<Role>>,
    /// None stands for the viewport.
    scrollers: FxHashMap<Option<TwinId>, Scroller>,
    animated: FxHashMap<TwinId, Animated>,
    pub has_frames: bool,
}

struct Scroller {
    /// From where it stood in the frame.
    offset: f64,
    limits: Range<f64>,
}

/// It is drawn with no transform and no opacity of its own.
struct Animated {
    to_viewport: Affine,
    border_box: Rect,
    style: BoxStyle,
    opacity: f32,
    tracks: Vec<Track>,
}

impl Scroller {
    fn new(position: f64, room: f64) -> Scroller {
        Scroller { offset: 0.0, limits: -position.max(0.0)..(room - position).max(0.0) }
    }

    /// True if it moved.
    fn scroll_by(&mut self, delta: f64) -> bool {
        let offset = (self.offset + delta).max(self.limits.start).min(self.limits.end);
        std::mem::replace(&mut self.offset, offset) != offset
    }
}

impl Animated {
    fn new(node: &Node, to_viewport: Affine, tracks: Vec<Track>) -> Option<Animated> {
        let own = node.primary_styles()?;
        let (style, opacity) = (own.get_box().clone(), own.clone_opacity());
        Some(Animated { to_viewport, border_box: boxes::border_box(node), style, opacity, tracks })
    }

    /// Its transform, in the coordinates of the viewport, and its opacity.
    fn at(&self, seconds: f64) -> (Affine, f32) {
        let (mut style, mut opacity) = (self.style.clone(), self.opacity);
        for track in &self.tracks {
            match &track.value_at(seconds) {
                AnimationValue::Transform(it) => style.transform = ToAnimatedValue::from_animated_value(it.clone()),
                AnimationValue::Translate(it) => style.translate = ToAnimatedValue::from_animated_value(it.clone()),
                AnimationValue::Rotate(it) => style.rotate = ToAnimatedValue::from_animated_value(*it),
                AnimationValue::Scale(it) => style.scale = ToAnimatedValue::from_animated_value(*it),
                AnimationValue::Opacity(it) => opacity = it.clamp(0.0, 1.0),
                _ => {}
            }
        }
        let [zero, width, height] = [0.0, self.border_box.x1, self.border_box.y1].map(|it| Length::new(it as f32));
        let own = blitz_dom::resolve_2d_transform(&style, euclid::rect(zero, zero, width, height));
        let own = own.filter(Affine::is_finite).unwrap_or_default();
        (self.to_viewport * own * self.to_viewport.inverse(), opacity)
    }
}

impl Layers {
    /// One layer, in which nothing moves.
    pub(super) fn flat(scene: Scene, size: (u32, u32)) -> Layers {
        Layers { scene, size, ..Layers::default() }
    }

    /// Scrolls the innermost box at the point that can move that way.
    pub fn scroll(&mut self, point: Point, delta: f64) {
        let (_, ports) = self.arrange(self.now());
        let under = ports.into_iter().rev().filter(|(_, port)| port.contains(point)).map(|(twin, _)| Some(twin));
        for scroller in under.chain([None]) {
            if self.scrollers.get_mut(&scroller).is_some_and(|scroller| scroller.scroll_by(delta)) {
                return;
            }
        }
    }

    pub fn is_animated(&self) -> bool {
        !self.animated.is_empty()
    }

    /// By the document's animation clock.
    fn now(&self) -> f64 {
        self.styled_at.seconds + os::now().saturating_sub(self.styled_at.system) as f64 / 1e9
    }

    pub fn png(&self) -> Result<Vec<u8>, String> {
        self.png_at(self.now())
    }

    pub fn png_at(&self, seconds: f64) -> Result<Vec<u8>, String> {
        let rgb = survive_panic(|| frames::draw_on_white(self.arrange(seconds).0, self.size));
        let (rgb, mut png) = (rgb.ok_or("the frame could not be drawn")?, Vec::new());
        PngEncoder::new(&mut png)
            .write_image(&rgb, self.size.0, self.size.1, image::ExtendedColorType::Rgb8)
            .map_err(|error| error.to_string())?;
        Ok(png)
    }

    fn scrolled(&self, scroller: Option<TwinId>) -> Affine {
        Affine::translate((0.0, self.scrollers.get(&scroller).map_or(0.0, |scroller| -scroller.offset.round())))
    }

    /// Puts each layer where it is by then. Also tells where the boxes that scroll are, from back to front.
    fn arrange(&self, seconds: f64) -> (Scene, Vec<(TwinId, Rect)>) {
        let viewport = Rect::new(0.0, 0.0, self.size.0.into(), self.size.1.into());
        let (mut scene, mut ports, mut open) = (Scene::default(), Vec::new(), Vec::new());
        let mut place = self.scrolled(None);
        for (index, command) in self.scene.commands.iter().enumerate() {
            let (outer, mut is_drawn) = (place, true);
            match (command, self.roles.get(&index)) {
                (RenderCommand::PopLayer, _) => (place, is_drawn) = open.pop().unwrap_or((place, false)),
                (RenderCommand::PushClipLayer(clip), Some(Some(Role::Scrolled(twin)))) => {
                    ports.push((*twin, (place * clip.transform).transform_rect_bbox(clip.clip.bounding_box())));
                    place *= self.scrolled(Some(*twin));
                    open.push((outer, true));
                }
                (_, Some(Some(Role::Animated(twin)))) => {
                    let (own, opacity) = self.animated.get(twin).map_or((Affine::IDENTITY, 1.0), |it| it.at(seconds));
                    let (fill, blend) = (peniko::Fill::NonZero, peniko::Mix::Normal);
                    scene.push_layer(fill, blend, opacity, Affine::IDENTITY, &viewport, None, None);
                    (place, is_drawn) = (place * own, false);
                    open.push((outer, true));
                }
                (_, Some(role)) => {
                    (place, is_drawn) =
                        (if role.is_some_and(|it| it == Role::Fixed) { Affine::IDENTITY } else { place }, false);
                    open.push((outer, false));
                }
                (RenderCommand::PushLayer(_) | RenderCommand::PushClipLayer(_), None) => open.push((outer, true)),
                _ => {}
            }
            if is_drawn {
                // The page's background comes first, and does not scroll.
                let is_background = index == 0 && matches!(command, RenderCommand::Fill(_));
                let one = Scene { commands: vec![command.clone()], ..Scene::default() };
                scene.append_scene(one, if is_background { Affine::IDENTITY } else { outer });
            }
        }
        (scene, ports)
    }
}

/// Finds the stage's marks among the commands.
fn find_roles(scene: &Scene, marked: &[Role]) -> FxHashMap<usize, Option<Role>> {
    let (mut roles, mut open) = (FxHashMap::default(), Vec::new());
    for (index, command) in scene.commands.iter().enumerate() {
        match command {
            RenderCommand::PushLayer(layer) => {
                match stage::mark_with(layer.alpha).and_then(|mark| marked.get(mark)) {
                    Some(role @ Role::Scrolled(_)) => {
                        roles.insert(index, None);
                        let clip = open
                            .iter()
                            .rfind(|outer: &&usize| matches!(scene.commands[**outer], RenderCommand::PushClipLayer(_)));
                        roles.extend(clip.map(|clip| (*clip, Some(*role))));
                    }
                    Some(role) => _ = roles.insert(index, Some(*role)),
                    None => {}
                }
                open.push(index);
            }
            RenderCommand::PushClipLayer(_) => open.push(index),
            RenderCommand::PopLayer => _ = open.pop(),
            _ => {}
        }
    }
    roles
}

fn scrollers(document: &BaseDocument, marked: &[Role]) -> FxHashMap<Option<TwinId>, Scroller> {
    let room = f64::from(document.root_element().scroll_height()) - boxes::viewport(document).height();
    let mut scrollers = FxHashMap::from_iter([(None, Scroller::new(document.viewport_scroll().y, room))]);
    for role in marked {
        if let Role::Scrolled(twin) = role
            && let Some(node) = document.get_node(*twin)
        {
            let room = f64::from(node.scroll_height()) - boxes::padding_box(node).height();
            scrollers.insert(Some(*twin), Scroller::new(node.scroll_offset().y, room));
        }
    }
    scrollers
}

impl View {
    /// The last frame. It is taken apart into layers only while a task keeps `js` from making the next, so a page
    /// pays nothing for them until then.
    pub fn commit(&mut self, blocking_task: Option<u64>) -> Layers {
        // What that task has done so far must not show.
        let has_its_boxes = |task: u64| {
            self.changed_in.is_none_or(|changed_in| changed_in != task && self.freshness >= super::Freshness::Layout)
        };
        let can_split = blocking_task.is_some_and(has_its_boxes) && self.document.try_root_element().is_some();
        let layers = if can_split && self.holes.is_empty() { survive_panic(|| self.split()) } else { None };
        let layers = layers.unwrap_or_else(|| Layers::flat(self.frame.clone(), self.size()));
        Layers { has_frames: !self.holes.is_empty(), ..layers }
    }

    fn split(&mut self) -> Layers {
        let of_css = self.animations.courses(&self.document, self.styled_at.seconds);
        let mut tracks: FxHashMap<TwinId, Vec<Track>> = FxHashMap::default();
        for (twin, property, course) in self.courses.iter().cloned().chain(of_css) {
            if let Some(track) = Track::new(&mut self.document, twin, &property, course) {
                tracks.entry(twin).or_default().push(track);
            }
        }
        tracks.remove(&self.document.root_element().id);
        let (twins, mut scene): (Vec<TwinId>, Scene) = (tracks.keys().copied().collect(), Scene::default());
        let (marked, stacking) = self.stage.paint_layers(&mut self.document, &twins, &mut scene);
        let animated = tracks.into_iter().filter_map(|(twin, tracks)| {
            Some((twin, Animated::new(self.document.get_node(twin)?, stacking.get(&twin)?.to_viewport, tracks)?))
        });
        Layers {
            roles: find_roles(&scene, &marked),
            scrollers: scrollers(&self.document, &marked),
            animated: animated.collect(),
            styled_at: self.styled_at,
            ..Layers::flat(scene, self.size())
        }
    }
}
