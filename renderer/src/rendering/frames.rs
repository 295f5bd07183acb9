//! A view's size, which can change, and the holes that its own frames leave in its pixels.
//!
//! The browser process puts the tab's picture together, so no renderer sees the pixels of another site.

use super::{View, boxes};
use anyrender::recording::RenderCommand;
use anyrender::{PaintScene, Scene};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use blitz_dom::NodeId as TwinId;
use blitz_dom::node::{ImageData, RasterImageData, SpecialElementData};
use kurbo::{Affine, Rect, Shape};
use std::sync::Arc;
use tabscope_protocol::Bytes;
use tabscope_protocol::frames::{Hole, Shot, Surface};
use tabscope_protocol::limits::{FRAME_SIDE, PAINTED_FRAMES};

/// The colours are premultiplied.
fn draw(frame: Scene, transform: Affine, (width, height): (u32, u32)) -> Vec<u8> {
    if width == 0 || height == 0 {
        return Vec::new();
    }
    anyrender::render_to_buffer::<VelloCpuImageRenderer, _>(|scene| scene.append_scene(frame, transform), width, height)
}

pub(super) fn draw_on_white(frame: Scene, size: (u32, u32)) -> Vec<u8> {
    let pixels = draw(frame, Affine::IDENTITY, size);
    pixels.chunks(4).flat_map(|it| [0, 1, 2].map(|channel| it[channel].saturating_add(255 - it[3]))).collect()
}

impl View {
    pub fn size(&self) -> (u32, u32) {
        self.document.viewport().window_size
    }

    pub fn resize(&mut self, (width, height): (u32, u32)) {
        if self.size() != (width, height) {
            let mut viewport = self.document.get_viewport();
            viewport.window_size = (width, height);
            self.document.set_viewport(viewport);
        }
    }

    /// Has a frame's element painted in one shade of grey, or with None left empty.
    fn fill(&mut self, twin: TwinId, shade: Option<u8>) {
        let image = |shade: u8| ImageData::Raster(RasterImageData::new(1, 1, Arc::new(vec![shade, shade, shade, 255])));
        let element = self.document.get_node_mut(twin).and_then(|node| node.element_data_mut());
        if let Some(element) = element.filter(|element| matches!(&*element.name.local, "iframe" | "frame")) {
            element.special_data =
                shade.map_or(SpecialElementData::None, |shade| SpecialElementData::Image(Box::new(image(shade))));
        }
    }

    /// Paints all that is in an area, which may reach beyond the viewport.
    fn paint_area(&mut self, area: Rect) -> Scene {
        let (mut scene, view) = (Scene::default(), boxes::viewport(&self.document));
        if self.document.try_root_element().is_none() {
            return scene;
        }
        let reach = [-area.x0, -area.y0, area.x1 - view.x1, area.y1 - view.y1].into_iter().fold(0.0, f64::max);
        self.stage.paint_beyond_the_view(&mut self.document, reach, &mut scene);
        // The page's background comes first, and has no end.
        if let Some(RenderCommand::Fill(background)) = scene.commands.first_mut()
            && background.shape.bounding_box().contains_rect(view)
        {
            background.shape = area.inflate(1.0, 1.0).to_path(1.0);
        }
        scene
    }

    /// Each frame is drawn black and then white. The difference is how much of it shows through whatever covers,
    /// clips or fades it.
    pub fn surface(&mut self, shot: Shot) -> Surface {
        let view = boxes::viewport(&self.document);
        let largest = f64::from(FRAME_SIDE) / view.width().max(view.height());
        let scale = if shot.size.is_some() { shot.scale } else { shot.scale.min(largest) };
        let size = shot.size.unwrap_or(((view.width() * scale).round() as u32, (view.height() * scale).round() as u32));
        let area = Rect::from_origin_size(shot.origin, (f64::from(size.0) / scale, f64::from(size.1) / scale));
        let transform = Affine::scale(scale) * Affine::translate(-area.origin().to_vec2());
        let placed = self.holes.iter().map(|(twin, hole)| {
            let [left, top, width, height] = hole.area;
            let area = [left - area.x0, top - area.y0, width, height].map(|length| length * scale);
            (*twin, Hole { area, ..hole.clone() })
        });
        let visible: Vec<(TwinId, Hole)> =
            placed.filter(|(_, hole)| hole.points(size).next().is_some()).take(PAINTED_FRAMES).collect();
        visible.iter().for_each(|(twin, _)| self.fill(*twin, Some(0)));
        let is_in_last_frame = visible.is_empty() && view.inflate(0.5, 0.5).contains_rect(area);
        let scene = if is_in_last_frame { self.frame.clone() } else { self.paint_area(area) };
        let (black, mut holes) = (draw(scene, transform, size), Vec::new());
        for (twin, hole) in &visible {
            let (Some(first), Some(last)) = (hole.points(size).next(), hole.points(size).last()) else { continue };
            let to_hole = Affine::translate((-f64::from(first.0), -f64::from(first.1))) * transform;
            self.fill(*twin, Some(255));
            let white = draw(self.paint_area(area), to_hole, (last.0 - first.0 + 1, last.1 - first.1 + 1));
            self.fill(*twin, Some(0));
            let dark = hole.points(size).map(|(x, y)| black[(y as usize * size.0 as usize + x as usize) * 4]);
            let coverage =
                Bytes(white.iter().step_by(4).zip(dark).map(|(light, dark)| light.saturating_sub(dark)).collect());
            holes.push(Hole { coverage, ..hole.clone() });
        }
        visible.iter().for_each(|(twin, _)| self.fill(*twin, None));
        Surface { size, rgba: Bytes(black), holes }
    }
}
