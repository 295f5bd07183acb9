//! The DOM and its layout as glue sees them: `renderer/js/native.d.ts`.

mod attributes;
mod components;
mod layout;
mod markup;
mod named_properties;
mod queries;
mod tree;
pub mod wrappers;

use crate::dom::{Dom, dom};
use tabscope_runtime::engine::{Js, Natives};

pub fn install(natives: &Natives) -> Js<()> {
    crate::rendering::css::set_preferences();
    tree::install(natives)?;
    attributes::install(natives);
    components::install(natives);
    queries::install(natives);
    named_properties::install(natives);
    markup::install(natives);
    layout::install(natives);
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
