//! Every limit on what a page may do. docs/security.md says what happens at each.

const MB: usize = 1 << 20;

/// One message between processes.
pub const MESSAGE_BYTES: usize = 80 * MB;
/// A request's body, a WebSocket message or a broadcast message.
pub const PAYLOAD_BYTES: usize = 64 * MB;
/// An HTML document.
pub const DOCUMENT_BYTES: usize = 64 * MB;
/// A response that is read in one piece. One read as a stream has no limit.
pub const WHOLE_RESPONSE_BYTES: usize = 512 * MB;
/// One console message. The rest is cut off.
pub const CONSOLE_BYTES: usize = 16 * MB;
pub const URL_BYTES: usize = 2 * MB;
pub const REDIRECTS: usize = 20;
/// Requests and sockets of one tab that are under way.
pub const PENDING_REQUESTS: usize = 10_000;
/// WebSockets of one tab, as in Chromium.
pub const SOCKETS: usize = 255;
/// How much of a response the browser process sends before the renderer asks for more.
pub const CREDIT_BYTES: usize = 256 << 10;
/// The bytes that flow control adds to the size of each WebSocket message, so that empty ones count.
pub const SOCKET_MESSAGE_COST: usize = 256;
/// UTF-16 units of keys and values, for each origin.
pub const STORAGE_UNITS: usize = 5 * MB;
/// BroadcastChannel names that one tab has open.
pub const CHANNELS: usize = 10_000;
pub const CHANNEL_NAME_BYTES: usize = 4096;
/// What waits in the browser process for a tab that has stopped taking messages from other tabs.
pub const RELAY_BACKLOG_BYTES: usize = 32 * MB;
pub const WORKERS: usize = 256;
/// Of all tabs together. Each has a process.
pub const SHARED_WORKERS: usize = 32;
/// IndexedDB's quota for each origin.
pub const DATABASE_BYTES: usize = 256 * MB;
/// The same for all origins together.
pub const ALL_DATABASES_BYTES: usize = 1024 * MB;
pub const DATABASE_KEY_BYTES: usize = 4 * MB;
/// A record that is stored, with its keys.
pub const CALL_BYTES: usize = 64 * MB;
/// Calls for locks and databases that a child may send ahead of their receipts.
pub const UNSERVED_CALLS: usize = 256;
/// What the browser process keeps for one child's locks, connections and transactions.
pub const OPEN_HANDLES_BYTES: usize = 128 * MB;
/// Frames of one tab, and how deep they nest.
pub const FRAMES: usize = 200;
pub const FRAME_DEPTH: usize = 16;
/// The longest side of a frame's viewport, in pixels.
pub const FRAME_SIDE: u32 = 4096;
/// The longest side of a viewport that a driver asks for.
pub const VIEWPORT_SIDE: u32 = 16_384;
/// The pixels of a driver's screenshot.
pub const SCREENSHOT_PIXELS: u64 = 1 << 27;
/// The frames in view of one document that a picture shows.
pub const PAINTED_FRAMES: usize = 32;
/// Renderers of a tab, its popups and their frames.
pub const PROCESSES_IN_A_GROUP: usize = 32;
/// In one renderer's life. It keeps the realm of each.
pub const DOCUMENTS_IN_A_PROCESS: usize = 2000;
/// Tabs that scripts have opened, in one browser.
pub const POPUPS: usize = 32;
/// Open MessagePorts that one process has transferred to others.
pub const REMOTE_PORTS: usize = 100_000;
/// A window's name.
pub const NAME_BYTES: usize = 128 << 10;
/// Levels of a tree that scripts build.
pub const TREE_DEPTH: usize = 2048;
/// Levels that the parser nests, as in Chromium. Deeper elements become siblings.
pub const PARSER_DEPTH: usize = 512;
/// Levels of a value that is cloned.
pub const CLONE_DEPTH: usize = 4096;
/// A file that an explored Node script changes, and that is therefore copied into memory.
pub const OVERLAY_COPY_BYTES: usize = 512 * MB;
