//! The system's fonts, with the generic families that Chromium picks, so that lines break alike.

use blitz_dom::{BULLET_FONT, FontContext};
use fontique::{Blob, GenericFamily};
use std::sync::{Arc, LazyLock};

const PREFERRED: [(GenericFamily, [&str; 2]); 2] = [
    (GenericFamily::SansSerif, ["Arial", "Liberation Sans"]),
    (GenericFamily::Serif, ["Times New Roman", "Liberation Serif"]),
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
    fonts
}
