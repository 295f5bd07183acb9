//! The sandbox (Landlock for files, seccomp for everything else), and forking.

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
use nix::errno::Errno;
use nix::unistd::Pid;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::error::Error;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::sync::LazyLock;
use tabscope_protocol::messages::Sandbox;

/// Whatever the user's shell left open is not for a page.
pub fn close_inherited_descriptors(keep: Option<&OwnedFd>) {
    let keep = keep.map_or(libc::STDERR_FILENO, AsRawFd::as_raw_fd) as libc::c_uint;
    for (first, last) in [(3, keep - 1), (keep + 1, libc::c_uint::MAX)] {
        // SAFETY: this is the first thing that the process does, so nothing owns these.
        unsafe { libc::syscall(libc::SYS_close_range, first, last, 0) };
    }
}

/// As `fork`, but the new process is a child of this one's parent, in a group of its own. There it
/// gives None.
///
/// # Safety
/// No other thread holds a lock, since it would never let go in the new process.
pub unsafe fn fork_sibling() -> std::io::Result<Option<u32>> {
    // SAFETY: with no new stack and nothing shared, this is `fork`.
    let pid = Errno::result(unsafe { libc::syscall(libc::SYS_clone, libc::CLONE_PARENT | libc::SIGCHLD, 0, 0, 0, 0) })?;
    if pid == 0 {
        nix::unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    }
    Ok(Some(pid as u32).filter(|pid| *pid != 0))
}

/// Must be called before any thread starts. Tells which layers the kernel had.
pub fn enter_sandbox() -> Sandbox {
    Sandbox { landlock: hide_files(), seccomp: applied("seccomp", restrict_calls()) }
}

/// The first layer. A fork inherits it from its zygote.
pub fn hide_files() -> bool {
    static HIDDEN: LazyLock<bool> = LazyLock::new(|| {
        load_what_needs_files();
        applied("Landlock", restrict_files())
    });
    *HIDDEN
}

fn applied(layer: &str, result: Result<bool, Box<dyn Error>>) -> bool {
    result.inspect_err(|error| tracing::warn!("no {layer}: {error}")).unwrap_or(false)
}

fn load_what_needs_files() {
    unsafe extern "C" {
        fn tzset();
    }
    // SAFETY: there is one thread, and the name ends in NUL.
    unsafe {
        tzset();
        libc::dlopen(c"libfontconfig.so.1".as_ptr(), libc::RTLD_LAZY);
    }
}

fn folders<const N: usize>(system: &[&str], in_home: [&str; N]) -> Vec<PathBuf> {
    let own = std::env::home_dir().into_iter().flat_map(|home| in_home.map(|folder| home.join(folder)));
    system.iter().map(PathBuf::from).chain(own).collect()
}

pub fn font_folders() -> Vec<PathBuf> {
    folders(&["/usr/share/fonts", "/usr/local/share/fonts"], [".fonts", ".local/share/fonts"])
}

fn readable_folders() -> Vec<PathBuf> {
    let fontconfig = folders(&["/etc/fonts", "/var/cache/fontconfig"], [".config/fontconfig", ".cache/fontconfig"]);
    let glue = tabscope_runtime::engine::glue::folder().into_iter();
    let glue = glue.flat_map(|checkout| ["runtime/js", "worker/js", "renderer/js"].map(|folder| checkout.join(folder)));
    font_folders().into_iter().chain(fontconfig).chain(glue).collect()
}

fn restrict_files() -> Result<bool, Box<dyn Error>> {
    let rules = path_beneath_rules(readable_folders(), AccessFs::ReadFile | AccessFs::ReadDir);
    // The settings in use link into this folder. Could fontconfig list it, it would parse the unused ones too.
    let rules = rules.chain(path_beneath_rules(["/usr/share/fontconfig"], AccessFs::ReadFile));
    let status =
        Ruleset::default().handle_access(AccessFs::from_all(ABI::V5))?.create()?.add_rules(rules)?.restrict_self()?;
    Ok(status.ruleset != RulesetStatus::NotEnforced)
}

#[rustfmt::skip]
const HARMLESS: &[libc::c_long] = {
    use libc::*;
    &[
        // Descriptors that are already open.
        SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_sendmsg, SYS_recvmsg, SYS_ppoll,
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
        #[cfg(target_arch = "x86_64")] SYS_access,
        #[cfg(target_arch = "x86_64")] SYS_readlink,
    ]
};

fn restrict_calls() -> Result<bool, Box<dyn Error>> {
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
    // With ENOSYS the C library falls back from clone3, whose flags no filter can read, to clone.
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let program: BpfProgram =
        SeccompFilter::new(allowed, refusal, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()?;
    seccompiler::apply_filter(&program)?;
    Ok(true)
}
