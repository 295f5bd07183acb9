//! <https://chromedevtools.github.io/devtools-protocol/tot/Emulation/>

use super::call::{Call, Reply};
use super::page::Page;

pub async fn handle(page: &Page, call: &Call) -> Reply {
    page.stand(&call.method, &call.method, call.raw_params()).await
}
