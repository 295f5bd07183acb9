//! The browser process's side of a zygote, which is a renderer that never gets a document and is
//! forked for those that do. It only saves time: without it, a renderer is started afresh.

use super::supervisor::{self, Child};
use parking_lot::Mutex;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;
use tabscope_protocol::ProcessId;
use tabscope_protocol::settings::Settings;
use tabscope_protocol::zygote::Line;

/// How long a fork may take, the zygote's own start included.
const FORK_TIMEOUT: Duration = Duration::from_secs(3);

/// Serves renderers that all have the same settings.
#[derive(Default)]
pub struct Zygote(Mutex<State>);

#[derive(Default)]
enum State {
    /// The first renderer starts afresh, so that one tab pays for no other process.
    #[default]
    Unused,
    Absent,
    Running(Running),
    /// One was too slow, and the next would hold up every tab again.
    GivenUp,
}

struct Running {
    child: Child,
    line: Line,
}

impl Running {
    fn start(settings: &Settings) -> io::Result<Running> {
        let (line, far_end) = Line::pair()?;
        line.0.set_read_timeout(Some(FORK_TIMEOUT))?;
        line.send(settings, &[])?;
        Ok(Running { child: supervisor::start_zygote(far_end)?, line })
    }

    fn fork(&self, id: ProcessId, files: [&OwnedFd; 2]) -> io::Result<u32> {
        self.line.send(&id, &files)?;
        Ok(self.line.receive()?.0)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.signal(nix::sys::signal::Signal::SIGKILL);
    }
}

impl Zygote {
    pub(crate) fn pid(&self) -> Option<u32> {
        if let State::Running(running) = &*self.0.try_lock_for(FORK_TIMEOUT / 10)? {
            Some(running.child.pid)
        } else {
            None
        }
    }

    /// On the spawner thread. Gives the new renderer's pid, or None if it must be started afresh.
    pub(super) fn fork(&self, settings: &Settings, id: ProcessId, files: [&OwnedFd; 2]) -> Option<io::Result<u32>> {
        let mut state = self.0.lock();
        let running = match std::mem::replace(&mut *state, State::Absent) {
            State::Unused => return None,
            State::Absent => Running::start(settings).ok()?,
            State::Running(running) => running,
            State::GivenUp => {
                *state = State::GivenUp;
                return None;
            }
        };
        let forked = running.fork(id, files);
        *state = match &forked {
            Ok(_) => State::Running(running),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => State::GivenUp,
            Err(_) => State::Absent,
        };
        Some(forked)
    }
}
