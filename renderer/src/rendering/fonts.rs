//! The system's fonts, with the generic families that Chromium picks, so that lines break alike.

use blitz_dom::net::{FontFaceOverrides, Resource, ResourceLoadResponse};
use blitz_dom::{BULLET_FONT, BaseDocument, FontContext};
use blitz_traits::net::Bytes;
use fontique::{Blob, FontInfoOverride, FontStyle, FontWeight, GenericFamily};
use std::sync::{Arc, LazyLock};
use usvg::fontdb::Database;

const PREFERRED: [(GenericFamily, [&str; 2]); 2] = [
    (GenericFamily::SansSerif, ["Arial", "Liberation Sans"]),
    (GenericFamily::Serif, ["Times New Roman", "Liberation Serif"]),
];

/// What fontconfig gives Chromium for a family that is not installed.
const STAND_INS: [(&str, &str); 4] = [
    ("Arial", "Liberation Sans"),
    ("Helvetica", "Liberation Sans"),
    ("Times New Roman", "Liberation Serif"),
    ("Courier New", "Liberation Mono"),
];

pub fn installed() -> FontContext {
    static FONTS: LazyLock<FontContext> = LazyLock::new(discover);
    FONTS.clone()
}

/// Reads the files of the commonest generic families' first choices, for all contexts. False if the system has no fonts.
pub fn open_defaults() -> bool {
    let mut fonts = installed().collection;
    for (generic, _) in PREFERRED {
        let first = fonts.generic_families(generic).next();
        first.and_then(|family| fonts.family(family));
    }
    // The first is the one for bullets.
    fonts.family_names().nth(1).is_some()
}

fn discover() -> FontContext {
    let mut fonts = FontContext::new();
    fonts.collection.register_fonts(Blob::new(Arc::new(BULLET_FONT)), None);
    for (generic, names) in PREFERRED {
        let installed: Vec<_> = names.iter().filter_map(|name| fonts.collection.family_id(name)).collect();
        fonts.collection.set_generic_families(generic, installed.into_iter());
    }
    for (name, stand_in) in STAND_INS {
        let is_missing = fonts.collection.family_id(name).is_none();
        let Some(family) = fonts.collection.family_by_name(stand_in).filter(|_| is_missing) else { continue };
        for file in family.fonts().iter().filter_map(|font| font.load(None)) {
            fonts
                .collection
                .register_fonts(file, Some(FontInfoOverride { family_name: Some(name), ..Default::default() }));
        }
    }
    fonts
}

/// usvg has a list of fonts of its own, which is made only for a picture that has text.
pub fn svg_options(source: &[u8]) -> usvg::Options<'static> {
    static LIST: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let (mut list, mut fonts) = (Database::new(), installed().collection);
        list.load_system_fonts();
        let mut name_of = |generic: GenericFamily| {
            let first = fonts.generic_families(generic).next();
            first.and_then(|family| fonts.family_name(family).map(String::from)).unwrap_or_default()
        };
        list.set_serif_family(name_of(GenericFamily::Serif));
        list.set_sans_serif_family(name_of(GenericFamily::SansSerif));
        list.set_monospace_family(name_of(GenericFamily::Monospace));
        Arc::new(list)
    });
    let has_text = source.windows(5).any(|start| start == b"<text");
    usvg::Options { fontdb: if has_text { LIST.clone() } else { Arc::default() }, ..Default::default() }
}

/// The OpenType font in a file, which may be compressed. None if it holds none.
pub fn unpack(file: &[u8]) -> Option<Bytes> {
    let font = blitz_dom::decode_font_bytes(file);
    skrifa::FontRef::from_index(&font, 0).is_ok().then(|| Bytes::copy_from_slice(&font))
}

/// A `FontFace` that has loaded.
pub struct Face {
    family: String,
    weight: f32,
    style: FontStyle,
    font: Bytes,
}

impl Face {
    pub fn new(family: String, weight: f32, is_italic: bool, file: &[u8]) -> Option<Face> {
        let style = if is_italic { FontStyle::Italic } else { FontStyle::Normal };
        Some(Face { family, weight, style, font: unpack(file)? })
    }

    pub fn add_to(&self, fonts: &mut FontContext) {
        let description = FontInfoOverride {
            family_name: Some(self.family.as_str()),
            weight: Some(FontWeight::new(self.weight)),
            style: Some(self.style),
            ..Default::default()
        };
        fonts.collection.register_fonts(Blob::new(Arc::new(self.font.clone())), Some(description));
    }

    pub(super) fn show_in(&self, document: &mut BaseDocument) {
        let description = FontFaceOverrides {
            family_name: Some(self.family.clone()),
            weight: Some(self.weight),
            style: Some(self.style),
        };
        let result = Ok(Resource::Font(self.font.clone(), description));
        document.load_resource(ResourceLoadResponse {
            request_id: usize::MAX,
            node_id: None,
            resolved_url: None,
            result,
        });
    }
}
