//! <https://drafts.csswg.org/css-overflow/#text-overflow>. Blitz has none, so the lines are cut in the display list.

use super::boxes;
use super::stacking::Stacking;
use anyrender::Scene;
use anyrender::recording::{GlyphRunCommand, RenderCommand};
use blitz_dom::BaseDocument;
use kurbo::Affine;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};
use std::ops::Range;
use style::values::specified::text::TextOverflowSide;

/// A line that is too long for its box.
pub struct Ellipsis {
    /// That of its glyphs, by which they are found.
    transform: Affine,
    block_extent: Range<f32>,
    width: f32,
}

pub fn find(document: &BaseDocument, stacking: &Stacking) -> Vec<Ellipsis> {
    let mut found = Vec::new();
    for (twin, shown) in stacking {
        let Some(node) = document.get_node(*twin).filter(|node| node.flags.is_inline_root()) else { continue };
        let wants_one = node
            .primary_styles()
            .is_some_and(|style| matches!(style.get_text().text_overflow.second, TextOverflowSide::Ellipsis));
        let text = node.element_data().and_then(|element| element.inline_layout_data.as_ref());
        let Some(text) = text.filter(|text| wants_one && boxes::clip(node).is_some() && !text.layout.is_rtl()) else {
            continue;
        };
        let transform = shown.to_viewport * Affine::translate(boxes::text_origin(node));
        let width = boxes::content_box(node).width() as f32;
        for line in text.layout.lines() {
            let metrics = line.metrics();
            // Boxes are rounded to whole pixels, and text is not.
            if metrics.advance - metrics.hanging_advance > width + 1.0 {
                found.push(Ellipsis {
                    transform,
                    block_extent: metrics.block_min_coord..metrics.block_max_coord,
                    width,
                });
            }
        }
    }
    found
}

/// Its id and width in the run's font.
fn glyph_for(run: &GlyphRunCommand) -> Option<(u32, f32)> {
    let font = FontRef::from_index(run.font_data.data.data(), run.font_data.index).ok()?;
    let glyph = font.charmap().map('…')?;
    Some((glyph.to_u32(), font.glyph_metrics(Size::new(run.font_size), LocationRef::default()).advance_width(glyph)?))
}

impl Ellipsis {
    fn holds(&self, run: &GlyphRunCommand) -> bool {
        (run.transform.translation() - self.transform.translation()).hypot() < 0.01
            && run.glyphs.first().is_some_and(|glyph| self.block_extent.contains(&glyph.y))
    }

    /// The last glyph in whose place the ellipsis fits becomes one, and those after it go.
    pub fn apply(&self, scene: &mut Scene) {
        let runs = scene.commands.iter_mut().rev().filter_map(|command| match command {
            RenderCommand::GlyphRun(run) if self.holds(run) => Some(run),
            _ => None,
        });
        for run in runs {
            let Some((ellipsis, width)) = glyph_for(run) else { return };
            run.glyphs.retain(|glyph| glyph.x + width <= self.width);
            if let Some(last) = run.glyphs.last_mut() {
                last.id = ellipsis;
                return;
            }
        }
    }
}
