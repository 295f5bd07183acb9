//! The first steps of a child: this same program, started again by `supervisor`.

use super::Kind;
use super::supervisor::{COMPILER, FORKING, NETWORK, UNCONFINED};
use crate::{Result, os};
use nix::sys::signal::SigSet;
use std::convert::Infallible;
use std::ffi::OsString;
use std::os::fd::{FromRawFd, OwnedFd};
use tabscope_protocol::ProcessId;
use tabscope_protocol::trace::Ring;
use tabscope_runtime::browser::Inheritance;
use tabscope_words::{Phrase, say};

/// It takes the arguments after `child`.
pub fn become_child(arguments: &[OsString]) -> ! {
    let Err(error) = run_child(&arguments.iter().filter_map(|word| word.to_str()).collect::<Vec<_>>());
    tabscope_runtime::browser::give_up(error)
}

fn run_child(words: &[&str]) -> Result<Infallible> {
    SigSet::empty().thread_set_mask().map_err(Phrase::verbatim)?;
    os::name_this_process();
    let numbers: Vec<i32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let ended = match (words, &numbers[..]) {
        ([_, FORKING, _], &[parent]) => tabscope_renderer::zygote::main(parent),
        ([COMPILER, _], &[parent]) => tabscope_renderer::compiler::main(parent),
        ([kind, ..], &[parent, id, socket @ (0..), ring @ (0..)]) => {
            // SAFETY: the parent left these descriptors open for us, and nothing else owns them.
            let [socket, ring] = [socket, ring].map(|number| unsafe { OwnedFd::from_raw_fd(number) });
            let inheritance = Inheritance { parent, id: ProcessId(id as u32), socket, ring };
            if *kind == NETWORK {
                return run_network(inheritance, !words.contains(&UNCONFINED));
            } else if *kind == Kind::Renderer.name() {
                tabscope_renderer::main(inheritance)
            } else {
                tabscope_node::main(inheritance)
            }
        }
        _ => return Err(say!("process.not-a-command")),
    };
    Ok(ended?)
}

fn run_network(Inheritance { parent, id, socket, ring }: Inheritance, is_sandboxed: bool) -> Result<Infallible> {
    tabscope_runtime::os::close_inherited_descriptors(&[&socket, &ring]);
    tabscope_runtime::os::die_with(parent)?;
    tabscope_protocol::Id::use_range_of(id);
    tabscope_protocol::trace::install(Ring::open(ring)?);
    tabscope_network::process::main(socket.into(), is_sandboxed)?;
    tabscope_runtime::os::exit(0)
}
