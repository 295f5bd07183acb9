//! <https://html.spec.whatwg.org/multipage/interaction.html#page-visibility>: a hidden document gets no frames, and
//! its timers are throttled.

use super::{document, frames};
use tabscope_runtime::engine::{Js, to_js};
use tabscope_runtime::event_loop::background;
use tabscope_runtime::realm::realm;

/// For the current realm's document.
pub(super) fn update(is_hidden: bool) -> Js<()> {
    if is_hidden == background::is_hidden() || realm().is_closed.get() {
        return Ok(());
    }
    if is_hidden {
        let loading = document().loading.take();
        background::hide(loading.is_none());
        document().loading.set(loading);
        frames::put_off();
    } else {
        background::show();
    }
    realm().hooks.call("visibilityChanged", &[to_js(is_hidden)?]).map(drop)
}
