//! `alert`, `confirm`, `prompt` and the question of `beforeunload`. Each blocks its process until it is answered.

use super::call::{Error, Reply, done};
use super::page::Page;
use serde_json::{Value, json};

/// The parameters of `Page.javascriptDialogOpening`, if the page shows one.
pub fn describe(page: &Page) -> Option<Value> {
    let mut frames = page.frames().into_iter().filter(|_| page.shows_dialog.get());
    let (dialog, frame) = frames.find_map(|frame| Some((frame.document.dialog()?, frame)))?;
    let url = frame.url.borrow().clone();
    Some(json!({
        "url": url,
        "frameId": frame.id(),
        "message": dialog.message,
        "type": dialog.kind,
        "hasBrowserHandler": false,
        "defaultPrompt": dialog.default,
    }))
}

pub fn open(page: &Page) {
    page.shows_dialog.set(true);
    if page.sessions.borrow().is_empty() {
        return dismiss(page);
    }
    describe(page).iter().for_each(|dialog| page.emit("Page.javascriptDialogOpening", dialog));
}

/// None dismisses it.
pub fn answer(page: &Page, text: Option<String>) -> Reply {
    let closed = json!({ "frameId": page.id(), "result": text.is_some(), "userInput": text.as_deref().unwrap_or("") });
    // A popup can share its opener's process, and each answers only its own dialog.
    if !page.shows_dialog.take() || page.tab.answer_dialog(text).is_err() {
        return Err(Error::new("No dialog is showing"));
    }
    page.emit("Page.javascriptDialogClosed", &closed);
    done()
}

pub fn dismiss(page: &Page) {
    answer(page, None).ok();
}
