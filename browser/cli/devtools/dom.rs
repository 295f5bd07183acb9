//! <https://chromedevtools.github.io/devtools-protocol/tot/DOM/>

use super::call::{Call, Reply};
use super::page::Page;

pub async fn handle(page: &Page, call: &Call) -> Reply {
    page.forward(call).await
}
