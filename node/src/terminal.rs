//! Raw mode, in which a terminal passes each key on at once and does not show it.

use crate::failure::or_failure;
use nix::sys::termios::{OutputFlags, SetArg, Termios, cfmakeraw, tcgetattr, tcsetattr};
use parking_lot::Mutex;
use std::io;
use tabscope_runtime::engine::Natives;

/// The terminal's own settings, while it is in raw mode.
static USUAL: Mutex<Option<Termios>> = Mutex::new(None);

fn enter_raw_mode() -> nix::Result<()> {
    let mut settings = tcgetattr(io::stdin())?;
    USUAL.lock().get_or_insert_with(|| settings.clone());
    cfmakeraw(&mut settings);
    // As in libuv, a line feed still starts a new line.
    settings.output_flags |= OutputFlags::OPOST | OutputFlags::ONLCR;
    tcsetattr(io::stdin(), SetArg::TCSADRAIN, &settings)
}

pub fn leave_raw_mode() -> nix::Result<()> {
    USUAL.lock().take().map_or(Ok(()), |settings| tcsetattr(io::stdin(), SetArg::TCSADRAIN, &settings))
}

pub fn install(natives: &Natives) {
    natives.add("setRawMode", |is_raw: bool| {
        or_failure(if is_raw { enter_raw_mode() } else { leave_raw_mode() }.map_err(io::Error::from))
    });
}
