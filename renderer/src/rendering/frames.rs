//! A view's size, which in a frame can change, and the holes that its own frames leave in its pixels.
//!
//! The browser process puts the tab's picture together, so no renderer sees the pixels of another site.

use super::View;
use anyrender::{PaintScene, Scene};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use blitz_dom::NodeId as TwinId;
use blitz_dom::node::{ImageData, RasterImageData, SpecialElementData};
use blitz_traits::shell::{ColorScheme, Viewport};
use std::sync::Arc;
use tabscope_protocol::Bytes;
use tabscope_protocol::frames::{Hole, Surface};
use tabscope_protocol::limits::PAINTED_FRAMES;

pub(super) fn draw_on_white(frame: Scene, (width, height): (u32, u32)) -> Vec<u8> {
    if width == 0 || height == 0 {
        return Vec::new();
    }
    let pixels = anyrender::render_to_buffer::<VelloCpuImageRenderer, _>(
        |scene| scene.append_scene(frame, Default::default()),
        width,
        height,
    );
    // The colours are premultiplied.
    pixels.chunks(4).flat_map(|it| [0, 1, 2].map(|channel| it[channel].saturating_add(255 - it[3]))).collect()
}

impl View {
    pub fn size(&self) -> (u32, u32) {
        self.document.viewport().window_size
    }

    pub fn resize(&mut self, (width, height): (u32, u32)) {
        if self.size() != (width, height) {
            self.document.set_viewport(Viewport::new(width, height, 1.0, ColorScheme::Light));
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

    fn paint_again(&mut self) -> Scene {
        let mut scene = Scene::default();
        self.stage.paint(&mut self.document, None, &mut scene);
        scene
    }

    /// Each frame is drawn black and then white. The difference is how much of it shows through whatever covers,
    /// clips or fades it.
    pub fn surface(&mut self) -> Surface {
        let size = self.size();
        let visible = self.holes.iter().filter(|(_, hole)| hole.points(size).next().is_some());
        let visible: Vec<(TwinId, Hole)> = visible.take(PAINTED_FRAMES).cloned().collect();
        visible.iter().for_each(|(twin, _)| self.fill(*twin, Some(0)));
        let scene = if visible.is_empty() { self.frame.clone() } else { self.paint_again() };
        let (black, mut holes) = (draw_on_white(scene, size), Vec::new());
        for (twin, hole) in &visible {
            self.fill(*twin, Some(255));
            let white = draw_on_white(self.paint_again(), size);
            self.fill(*twin, Some(0));
            let offsets = hole.points(size).map(|(x, y)| (y as usize * size.0 as usize + x as usize) * 3);
            let coverage = Bytes(offsets.map(|offset| white[offset].saturating_sub(black[offset])).collect());
            holes.push(Hole { coverage, ..hole.clone() });
        }
        visible.iter().for_each(|(twin, _)| self.fill(*twin, None));
        Surface { size, rgb: Bytes(black), holes }
    }
}
