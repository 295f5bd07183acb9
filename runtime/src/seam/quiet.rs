//! Steps whose place in the order the program cannot tell, so that exploration need not move them.

use super::is_exploring;
use crate::browser;
use std::sync::Once;
use tabscope_protocol::messages::RendererToBrowser;

/// The running task only moved a document's loading on, or the reading of a file.
pub fn note_step() {
    if is_exploring() {
        browser::send(RendererToBrowser::StepWasQuiet);
    }
}

/// The program does something by which it could tell after all.
pub fn note_that_they_matter() {
    static TOLD: Once = Once::new();
    if is_exploring() {
        TOLD.call_once(|| browser::send(RendererToBrowser::QuietStepsMatter));
    }
}
