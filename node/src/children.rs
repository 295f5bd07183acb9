//! Child processes. Their pipes and their ends reach the poll phase as sockets do.

use crate::endpoint::duplicate;
use crate::failure::or_failure;
use crate::{os, script};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::Signal;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, IntoRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use tabscope_protocol::left_out::Effect;
use tabscope_protocol::messages::{Answer, Question};
use tabscope_protocol::{Id, Private, text, trace};
use tabscope_runtime::browser::{self, settings};
use tabscope_runtime::engine::{Js, List, Natives, Object, Text, Value, glue};
use tabscope_runtime::findings;

/// Every child has this variable, which makes tabscope's binary act as Node. It holds a `Lineage`.
pub const AS_NODE: &str = "TABSCOPE_AS_NODE";

/// What a script tells the Node scripts among its descendants.
pub struct Lineage {
    /// The task that started the child.
    pub cause: Id,
    /// The abstract socket of a browser process that traces or explores them. Empty if there is none.
    pub browser: String,
}

impl Lineage {
    pub fn inherited() -> Option<Lineage> {
        let value = std::env::var(AS_NODE).ok()?;
        let (cause, browser) = value.split_once(':').unwrap_or_default();
        Some(Lineage { cause: Id(cause.parse().unwrap_or_default()), browser: browser.into() })
    }

    fn for_a_child() -> String {
        static OWN_BROWSER: LazyLock<String> = LazyLock::new(|| match browser::ask(Question::AdoptChildren) {
            Answer::Text(Some(Private(address))) => address,
            _ => String::new(),
        });
        let browser = match Lineage::inherited().filter(|_| crate::acts_as_node()) {
            Some(lineage) => lineage.browser,
            None if settings().is_trial || trace::is_recording() => OWN_BROWSER.clone(),
            None => String::new(),
        };
        format!("{}:{browser}", trace::cause().0)
    }
}

/// Gives the child's pid, and a descriptor that becomes readable when it has ended.
fn start(mut command: Command, stdio: &[Option<RawFd>], is_detached: bool) -> io::Result<List<(u32, RawFd)>> {
    let nothing = || File::options().read(true).write(true).open("/dev/null").map(OwnedFd::from);
    // With the low numbers taken, nothing that the child still needs has one that it will overwrite.
    let _low_numbers = stdio.iter().map(|_| nothing()).collect::<io::Result<Vec<_>>>()?;
    let mut sources = Vec::new();
    for (target, source) in (0..).zip(stdio).filter(|(target, source)| *target <= 2 || source.is_some()) {
        sources.push((source.map_or_else(nothing, duplicate)?, target));
    }
    let ends_with_its_parent = settings().is_trial;
    let prepare = move || -> io::Result<()> {
        for (source, target) in &sources {
            // SAFETY: these calls only take descriptors, and run in the child, where nothing else uses them.
            unsafe {
                Errno::result(libc::dup2(source.as_raw_fd(), *target))?;
                // Few programs expect standard streams that do not block.
                if *target <= 2 {
                    libc::fcntl(*target, libc::F_SETFL, libc::fcntl(*target, libc::F_GETFL) & !libc::O_NONBLOCK);
                }
            }
        }
        if is_detached {
            nix::unistd::setsid()?;
        }
        if ends_with_its_parent {
            os::signal_at_parents_end(Signal::SIGKILL)?;
        }
        Ok(())
    };
    // SAFETY: `prepare` makes only system calls, and neither allocates nor locks.
    let mut child = unsafe { command.pre_exec(prepare) }.spawn()?;
    let ending = os::process_descriptor(child.id()).inspect_err(|_| _ = child.kill().and_then(|()| child.wait()))?;
    Ok(List((child.id(), ending)))
}

/// Takes `SpawnOptions` of `native.d.ts`.
fn spawn(options: Object) -> Js<Value> {
    let (Text(file), arguments): (Text, Vec<Text>) = (options.get("file")?, options.get("args")?);
    let variables: Vec<List<(Text, Text)>> = options.get("env")?;
    // A Node script is explored with its parent, and asks for itself before it has an effect.
    if !std::env::current_exe().is_ok_and(|own| own.as_os_str() == file.as_str()) {
        let words: Vec<&str> = arguments.iter().map(|Text(word)| word.as_str()).collect();
        findings::before_effect(|| Effect::Run(text::clip(&words.join(" "), 200).into()));
    }
    let mut command = Command::new(&file);
    command.arg0(arguments.first().map_or(&file, |Text(first)| first));
    command.args(arguments.iter().skip(1).map(|Text(word)| word));
    command.env_clear().envs(variables.iter().map(|List((Text(name), Text(value)))| (name, value)));
    command.env(AS_NODE, Lineage::for_a_child()).envs(glue::folder().map(|folder| ("TABSCOPE_GLUE_DIR", folder)));
    if let Some(Text(folder)) = options.get::<_, Option<Text>>("cwd")? {
        command.current_dir(folder);
    }
    if let Some(user) = options.get::<_, Option<i32>>("uid")? {
        command.uid(user as u32);
    }
    if let Some(group) = options.get::<_, Option<i32>>("gid")? {
        command.gid(group as u32);
    }
    or_failure(start(command, &options.get::<_, Vec<Option<RawFd>>>("stdio")?, options.get("detached")?))
}

/// Waits for the child, and gives its exit code or its signal.
fn reap(pid: i32) -> List<(Option<i32>, Option<i32>)> {
    let mut status = 0;
    // SAFETY: the call only writes the status.
    while unsafe { libc::waitpid(pid, &mut status, 0) } < 0 && Errno::last() == Errno::EINTR {}
    let status = ExitStatus::from_raw(status);
    List((status.code(), status.signal()))
}

/// For `spawnSync`. Gives those of the descriptors that are ready, and how many real milliseconds have passed.
fn wait_for(readers: &[RawFd], writers: &[RawFd], timeout: Option<f64>) -> io::Result<List<(Vec<RawFd>, f64)>> {
    let readers = readers.iter().map(|number| (*number, PollFlags::POLLIN));
    let wanted: Vec<_> = readers.chain(writers.iter().map(|number| (*number, PollFlags::POLLOUT))).collect();
    let files = wanted.iter().map(|(number, _)| duplicate(*number)).collect::<io::Result<Vec<_>>>()?;
    let mut polled: Vec<_> =
        files.iter().zip(&wanted).map(|(file, (_, flags))| PollFd::new(file.as_fd(), *flags)).collect();
    let timeout = timeout.and_then(|ms| PollTimeout::try_from(Duration::from_millis(ms.ceil() as u64)).ok());
    let start = Instant::now();
    // After a signal, none is ready and the caller tries again.
    poll(&mut polled, timeout.unwrap_or(PollTimeout::NONE)).ok();
    let ready = wanted.iter().zip(&polled).filter(|(_, polled)| polled.any() == Some(true));
    Ok(List((ready.map(|((number, _), _)| *number).collect(), start.elapsed().as_secs_f64() * 1e3)))
}

fn socket_pair() -> io::Result<List<(RawFd, RawFd)>> {
    let (near, far) = UnixStream::pair()?;
    near.set_nonblocking(true)?;
    Ok(List((near.into_raw_fd(), far.into_raw_fd())))
}

pub fn install(natives: &Natives) {
    natives.add("spawn", spawn);
    natives.add("reapChild", reap);
    natives.add("signalChild", |pid: i32, signal: i32| {
        // SAFETY: it takes only numbers.
        or_failure(Errno::result(unsafe { libc::kill(pid, signal) }).map(drop).map_err(io::Error::from))
    });
    natives.add("socketPair", || or_failure(socket_pair()));
    natives.add("endWriting", |descriptor: RawFd| {
        duplicate(descriptor).and_then(|socket| UnixStream::from(socket).shutdown(std::net::Shutdown::Write)).ok();
    });
    natives.add("waitForDescriptors", |readers: Vec<RawFd>, writers: Vec<RawFd>, timeout: Option<f64>| {
        or_failure(wait_for(&readers, &writers, timeout))
    });
    natives.add("ownsStandardStreams", || script().foreground);
}
