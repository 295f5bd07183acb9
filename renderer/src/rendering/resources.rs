//! Images, fonts and imported sheets. Blitz asks here, and the page's own loader brings them, so
//! they obey the same rules and show in the same traces as any other request.

use blitz_traits::net::{Bytes, NetHandler, NetProvider, Request};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::io::Cursor;
use url::Url;

#[derive(Default)]
pub struct Resources(Mutex<Store>);

#[derive(Default)]
struct Store {
    loaded: FxHashMap<String, Bytes>,
    /// What is on its way, and who waits for it.
    awaited: FxHashMap<String, Vec<Box<dyn NetHandler>>>,
    wanted: Vec<String>,
    delivered: bool,
}

impl Resources {
    /// Notes a URL that an `img` loads by itself.
    pub fn expect(&self, url: Url) -> String {
        self.0.lock().awaited.entry(url.to_string()).or_default();
        url.into()
    }

    pub fn provide(&self, url: String, bytes: Vec<u8>) {
        let bytes = Bytes::from(blank_for_header_only(&bytes).unwrap_or(bytes));
        let waiting = {
            let mut store = self.0.lock();
            store.loaded.insert(url.clone(), bytes.clone());
            store.awaited.remove(&url)
        };
        waiting.into_iter().flatten().for_each(|handler| handler.bytes(url.clone(), bytes.clone()));
    }

    pub fn get(&self, url: &str) -> Option<Bytes> {
        self.0.lock().loaded.get(url).cloned()
    }

    pub fn take_wanted(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().wanted)
    }

    /// Whether Blitz has been answered at once since the last call.
    pub fn take_delivered(&self) -> bool {
        std::mem::take(&mut self.0.lock().delivered)
    }
}

impl NetProvider for Resources {
    fn fetch(&self, _: usize, request: Request, handler: Box<dyn NetHandler>) {
        let (url, mut store) = (request.url.to_string(), self.0.lock());
        if let Some(bytes) = store.loaded.get(&url).cloned() {
            store.delivered = true;
            drop(store);
            return handler.bytes(url, bytes);
        }
        if !store.awaited.contains_key(&url) {
            store.wanted.push(url.clone());
        }
        store.awaited.entry(url).or_default().push(handler);
    }
}

/// Common placeholder images end before their pixels. Chromium gives them their size, and Blitz none.
fn blank_for_header_only(bytes: &[u8]) -> Option<Vec<u8>> {
    // Longer files are not worth decoding twice.
    const LONGEST_HEADER: usize = 128;
    let (width, height) = (bytes.len() <= LONGEST_HEADER).then_some(bytes).and_then(raster_size)?;
    let blank = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"/>"#);
    image::load_from_memory(bytes).is_err().then(|| blank.into_bytes())
}

fn raster_size(bytes: &[u8]) -> Option<(u32, u32)> {
    image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?.into_dimensions().ok()
}

pub fn image_size(bytes: &[u8]) -> Option<(u32, u32)> {
    raster_size(bytes).or_else(|| {
        let size = usvg::Tree::from_data(bytes, &usvg::Options::default()).ok()?.size();
        Some((size.width().round() as u32, size.height().round() as u32))
    })
}
