//! The two layers of a child's sandbox: Landlock for files, and seccomp for everything else. Both must be entered before
//! any thread starts, and tell whether the kernel has them.

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

/// What a process may talk to, besides the descriptors that it has.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Nothing,
    /// It may connect, but not listen.
    Internet,
}

/// Nothing can be written, and only what lies under those paths can be read.
pub fn restrict_files(readable: Vec<PathBuf>) -> bool {
    applied("Landlock", hide_files(readable))
}

pub fn restrict_calls(reach: Reach) -> bool {
    applied("seccomp", filter_calls(reach))
}

fn applied(layer: &str, result: Result<bool, Box<dyn Error>>) -> bool {
    result.inspect_err(|error| tracing::warn!("no {layer}: {error}")).unwrap_or(false)
}

fn hide_files(readable: Vec<PathBuf>) -> Result<bool, Box<dyn Error>> {
    let rules = path_beneath_rules(readable, AccessFs::ReadFile | AccessFs::ReadDir);
    let status =
        Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?.add_rules(rules)?.restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

#[rustfmt::skip]
const HARMLESS: &[libc::c_long] = {
    use libc::*;
    &[
        // Descriptors that are already open.
        SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_sendto, SYS_recvfrom, SYS_ppoll,
        // Looking for fonts.
        SYS_fstat, SYS_newfstatat, SYS_statx, SYS_fstatfs, SYS_getdents64, SYS_readlinkat, SYS_faccessat,
        // Memory.
        SYS_brk, SYS_mmap, SYS_mremap, SYS_munmap, SYS_mprotect, SYS_madvise,
        // Threads and their own signals.
        SYS_futex, SYS_sched_yield, SYS_sched_getaffinity, SYS_set_robust_list, SYS_rseq, SYS_exit, SYS_exit_group,
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
        // Clocks and identity.
        SYS_clock_gettime, SYS_clock_nanosleep, SYS_gettimeofday, SYS_getrandom,
        SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
        // What older C libraries call in place of some of those.
        SYS_nanosleep,
        #[cfg(target_arch = "x86_64")] SYS_access,
        #[cfg(target_arch = "x86_64")] SYS_readlink,
        #[cfg(target_arch = "x86_64")] SYS_stat,
        #[cfg(target_arch = "x86_64")] SYS_lstat,
        #[cfg(target_arch = "x86_64")] SYS_poll,
    ]
};

#[rustfmt::skip]
const OF_CLIENTS: &[libc::c_long] = {
    use libc::*;
    &[
        SYS_connect, SYS_shutdown, SYS_getsockopt, SYS_setsockopt, SYS_getsockname, SYS_getpeername, SYS_readv,
        SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_socketpair,
        #[cfg(target_arch = "x86_64")] SYS_epoll_wait,
        // The resolver.
        SYS_bind, SYS_sendmsg, SYS_sendmmsg, SYS_recvmsg, SYS_uname,
    ]
};

fn filter_calls(reach: Reach) -> Result<bool, Box<dyn Error>> {
    let when = |argument: u8, comparison: SeccompCmpOp, value: i32| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value as u64)?])
    };
    let bits = |mask: i32| SeccompCmpOp::MaskedEq(mask as u64);
    let mut allowed: BTreeMap<i64, Vec<SeccompRule>> = HARMLESS.iter().map(|call| (*call, Vec::new())).collect();
    allowed.extend([
        (libc::SYS_openat, vec![when(2, bits(libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC), libc::O_RDONLY)?]),
        (libc::SYS_clone, vec![when(0, bits(libc::CLONE_THREAD), libc::CLONE_THREAD)?]),
        (libc::SYS_tgkill, vec![when(0, SeccompCmpOp::Eq, std::process::id() as i32)?]),
        (libc::SYS_prctl, vec![when(0, SeccompCmpOp::Eq, libc::PR_SET_NAME)?]),
        (libc::SYS_fcntl, vec![when(1, SeccompCmpOp::Eq, libc::F_GETFD)?]),
    ]);
    #[cfg(target_arch = "x86_64")]
    allowed
        .insert(libc::SYS_open, vec![when(1, bits(libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC), libc::O_RDONLY)?]);
    if reach == Reach::Internet {
        let any_of = |argument, values: &[i32]| {
            values.iter().map(|value| when(argument, SeccompCmpOp::Eq, *value)).collect::<Result<Vec<_>, _>>()
        };
        allowed.extend(OF_CLIENTS.iter().map(|call| (*call, Vec::new())));
        allowed.extend([
            // No Unix sockets: the user's other programs trust whoever reaches theirs.
            (libc::SYS_socket, any_of(0, &[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK])?),
            (libc::SYS_ioctl, any_of(1, &[libc::FIONBIO as i32, libc::FIONREAD as i32])?),
            (libc::SYS_fcntl, any_of(1, &[libc::F_GETFD, libc::F_GETFL, libc::F_SETFL, libc::F_DUPFD_CLOEXEC])?),
        ]);
    }
    // With ENOSYS the C library falls back from clone3, whose flags no filter can read, to clone.
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let program: BpfProgram =
        SeccompFilter::new(allowed, refusal, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()?;
    seccompiler::apply_filter(&program)?;
    Ok(true)
}
