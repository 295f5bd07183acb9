//! The user's source: running it, and pointing back into it.

mod callees;
pub mod compiled;
mod inline;
mod instrument;
pub mod maps;
pub(crate) mod modules;
mod notes;
pub(crate) mod probes;
pub mod registry;
pub mod scripts;
pub mod stack;
pub mod syntax;
mod typescript;

use crate::engine::{Js, Natives};

pub(crate) fn install(natives: &Natives) -> Js<()> {
    scripts::install(natives);
    modules::install(natives);
    registry::install(natives);
    stack::install(natives);
    typescript::install(natives);
    probes::install(natives)
}
