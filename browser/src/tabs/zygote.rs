//! The browser process's side of a zygote, which is a renderer that never gets a document and is
//! forked for those that do. It only saves time: without it, a renderer is started afresh.

use super::supervisor::{self, Process};
use parking_lot::Mutex;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;
use tabscope_protocol::messages::Settings;
use tabscope_protocol::zygote::{Line, Order};

/// How long a fork may take, the zygote's own start included.
const PATIENCE: Duration = Duration::from_secs(1);

/// Serves renderers that all have the same settings. Its process starts when first needed.
#[derive(Default)]
pub struct Zygote(Mutex<State>);

#[derive(Default)]
enum State {
    #[default]
    Absent,
    Running(Running),
    /// One was too slow, and the next would hold up every tab again.
    GivenUp,
}

struct Running {
    process: Process,
    line: Line,
}

impl Running {
    fn start(settings: &Settings) -> io::Result<Running> {
        let (line, far_end) = Line::pair()?;
        line.0.set_read_timeout(Some(PATIENCE))?;
        line.send(settings, None)?;
        Ok(Running { process: supervisor::start_zygote(far_end)?, line })
    }

    fn fork(&self, order: &Order, ring: &OwnedFd) -> io::Result<u32> {
        self.line.send(order, Some(ring))?;
        Ok(self.line.receive()?.0)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.signal(nix::sys::signal::Signal::SIGKILL);
    }
}

impl Zygote {
    /// On the spawner thread. Gives the new renderer's pid.
    pub(super) fn fork(&self, settings: &Settings, order: &Order, ring: &OwnedFd) -> io::Result<u32> {
        let mut state = self.0.lock();
        if matches!(*state, State::Absent) {
            *state = State::Running(Running::start(settings)?);
        }
        let State::Running(running) = &*state else { return Err(io::ErrorKind::TimedOut.into()) };
        running.fork(order, ring).inspect_err(|error| {
            *state = if error.kind() == io::ErrorKind::WouldBlock { State::GivenUp } else { State::Absent };
        })
    }
}
