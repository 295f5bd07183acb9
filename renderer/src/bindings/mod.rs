//! The DOM and its layout as glue sees them: `renderer/js/native.d.ts`.

mod attributes;
mod canvas;
mod components;
mod dom_string;
mod emulation;
mod layout;
mod markup;
mod named_properties;
mod paths;
mod queries;
mod tree;
mod visuals;
pub mod wrappers;

use crate::dom::{Dom, dom};
use tabscope_runtime::engine::{Js, Natives, Value, glue};

/// Few pages draw, so these are made on request.
fn drawing_natives() -> Js<Value> {
    let natives = Natives::module("renderer/drawing")?;
    canvas::install(&natives);
    paths::install(&natives);
    glue::require("renderer/drawing")
}

pub fn install(natives: &Natives) -> Js<()> {
    natives.add("drawingNatives", drawing_natives);
    crate::rendering::css::set_preferences();
    tree::install(natives)?;
    attributes::install(natives);
    components::install(natives);
    queries::install(natives);
    named_properties::install(natives);
    markup::install(natives);
    layout::install(natives);
    emulation::install(natives);
    visuals::install(natives);
    Ok(())
}

/// Unlike `dom()`, gives the lock back before the caller's result is turned into JavaScript.
#[inline]
fn with_dom<T>(work: impl FnOnce(&mut Dom) -> T) -> T {
    work(&mut dom())
}

/// For work that may move nodes or leave some unreachable.
#[inline]
fn mutate(work: impl FnOnce(&mut Dom)) -> Js<()> {
    with_dom(work);
    wrappers::settle()
}
