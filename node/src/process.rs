//! What `process` knows and does.

use crate::failure::or_failure;
use crate::files::files;
use crate::{os, output, script};
use nix::errno::Errno;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::Signal;
use nix::sys::time::TimeValLike;
use nix::unistd::Pid;
use std::collections::BTreeMap;
use tabscope_protocol::Private;
use tabscope_protocol::left_out::Effect;
use tabscope_protocol::messages::{Command, Finding, Quiet, RendererToBrowser, Reply};
use tabscope_runtime::engine::{Js, Natives, Object, Text, Value, caught, ctx};
use tabscope_runtime::realm::realm;
use tabscope_runtime::{browser, findings, memory, object, scheduler};
use tabscope_words::Phrase;

fn launch() -> Js<Value> {
    let lossy = |text: &std::ffi::OsStr| text.to_string_lossy().into_owned();
    let own = std::env::vars_os().map(|(name, value)| (lossy(&name), lossy(&value)));
    let own = own.filter(|(name, _)| name != crate::children::AS_NODE);
    object! {
        "script": &script().path,
        "source": script().source.as_deref(),
        "args": script().args.clone(),
        "node10": script().node10,
        "argv0": std::env::args_os().next().filter(|_| crate::acts_as_node()).map(|name| lossy(&name)),
        "execPath": lossy(std::env::current_exe().unwrap_or_default().as_os_str()),
        "env": own.chain(script().extra_env.iter().cloned()).collect::<BTreeMap<_, _>>(),
        "pid": std::process::id(),
        "ppid": nix::unistd::getppid().as_raw(),
        "arch": [("x86_64", "x64"), ("aarch64", "arm64")].into_iter().find(|(rust, _)| *rust == std::env::consts::ARCH).map(|(_, node)| node),
    }
}

fn evaluate(expression: &str) -> Result<Text, String> {
    ctx()
        .eval(format!("JSON.stringify(({expression}\n))"))
        .map_err(|error| caught(error).get::<Text>().map(|text| text.0).unwrap_or_default())
}

/// How many milliseconds of `--for` are left at that time.
pub fn time_left_at(time: u64) -> Option<u64> {
    script().plan.duration.map(|duration| (duration.as_secs_f64() * 1e3 - scheduler::time_stamp(time)).ceil() as u64)
}

/// Checks `--until` and `--for`, between two turns of the loop.
pub fn end_if_the_run_is_over() {
    let holds = |until: &String| evaluate(&format!("!!({until})")).is_ok_and(|value| value.0 == "true");
    let is_over = || time_left_at(scheduler::now()) == Some(0) || script().plan.until.as_ref().is_some_and(holds);
    if crate::workers::is_main_thread() && is_over() {
        browser::send(RendererToBrowser::Finished);
        exit(0);
    }
}

pub fn end_as_stuck() -> ! {
    report_last_things();
    findings::note(Finding::Stuck);
    tabscope_runtime::os::exit(0)
}

pub fn exit(code: i32) -> ! {
    report_last_things();
    tabscope_runtime::os::exit(code)
}

fn report_last_things() {
    output::flush();
    crate::terminal::leave_raw_mode().ok();
    // Exploration's `--check` is evaluated on the script's globals as it exits.
    for (id, command) in &script().plan.commands {
        if let Command::Eval(expression) = command {
            browser::reply(
                *id,
                evaluate(expression).map(|json| Reply::Json(Private(json.0))).map_err(Phrase::verbatim),
            );
        }
    }
}

fn kill(pid: i32, signal: Value) -> Js<Value> {
    let signal = match signal.as_number() {
        Some(0.0) => Ok(None),
        Some(number) => Signal::try_from(number as i32).map(Some),
        None => signal.get::<Text>()?.0.parse().map(Some),
    };
    if matches!(signal, Ok(Some(_))) && pid != std::process::id() as i32 {
        findings::before_effect(|| Effect::Signal(pid));
    }
    let send = |signal: Option<Signal>| match signal {
        // This thread takes it, so that it has arrived when the call returns.
        Some(signal) if pid == std::process::id() as i32 => nix::sys::signal::raise(signal),
        _ => nix::sys::signal::kill(Pid::from_raw(pid), signal),
    };
    or_failure(signal.and_then(send).map_err(Errno::into))
}

fn resource_usage() -> Js<Value> {
    let usage = getrusage(UsageWho::RUSAGE_SELF).map_err(std::io::Error::from)?;
    let of_thread = getrusage(UsageWho::RUSAGE_THREAD).map_err(std::io::Error::from)?;
    object! {
        "rss": os::resident_bytes(),
        "heap": memory::used() as f64,
        "userMicros": usage.user_time().num_microseconds() as f64,
        "systemMicros": usage.system_time().num_microseconds() as f64,
        "threadUserMicros": of_thread.user_time().num_microseconds() as f64,
        "threadSystemMicros": of_thread.system_time().num_microseconds() as f64,
        "maxRss": usage.max_rss() as f64,
        "pageFaults": vec![usage.minor_page_faults() as f64, usage.major_page_faults() as f64],
        "blocks": vec![usage.block_reads() as f64, usage.block_writes() as f64],
        "switches": vec![usage.voluntary_context_switches() as f64, usage.involuntary_context_switches() as f64],
    }
}

pub fn install(natives: &Natives) {
    natives.add("setNodeHooks", |hooks: Object| realm().hooks.set_all(&hooks));
    natives.add("launch", launch);
    natives.add("nameProcess", |Text(address)| browser::send(RendererToBrowser::Title(address)));
    natives.add("exit", |code: i32| -> () { exit(code) });
    natives.add("cwd", || files().cwd().unwrap_or_default().to_string_lossy().into_owned());
    natives.add("chdir", |Text(path)| {
        // A relative path means another file now.
        findings::note(Finding::QuietStepsMatter(Quiet::File));
        or_failure(files().chdir(path.as_ref()))
    });
    natives.add("kill", kill);
    natives.add("setUmask", |mask: u32| files().set_umask(mask));
    natives.add("resourceUsage", resource_usage);
    natives.add("systemInfo", os::system_info);
}
