//! The sandbox (Landlock for files, seccomp for everything else), and forking.

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules};
use nix::errno::Errno;
use nix::unistd::Pid;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tabscope_protocol::messages::Sandbox;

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
    // SAFETY: there is one thread.
    unsafe { tzset() };
}

/// The folders of fonts that fontconfig is set up with, and its own files and caches.
fn fontconfig_paths() -> [Vec<PathBuf>; 3] {
    let Ok(library) = &*fontconfig_sys::statics::LIB_RESULT else { return Default::default() };
    // SAFETY: the settings and each list are ours until they are destroyed, and a list's strings end in NUL.
    unsafe {
        let settings = (library.FcConfigCreate)();
        (library.FcConfigParseAndLoad)(settings, std::ptr::null(), 0);
        let lists = [
            (library.FcConfigGetFontDirs)(settings),
            (library.FcConfigGetConfigFiles)(settings),
            (library.FcConfigGetCacheDirs)(settings),
        ];
        let paths = lists.map(|list| {
            let strings = std::iter::from_fn(|| Some((library.FcStrListNext)(list)).filter(|string| !string.is_null()));
            let paths =
                strings.map(|string| OsStr::from_bytes(CStr::from_ptr(string.cast()).to_bytes()).into()).collect();
            (library.FcStrListDone)(list);
            paths
        });
        (library.FcConfigDestroy)(settings);
        paths
    }
}

/// Fonts are often linked into place from elsewhere.
fn links_under(folder: &Path) -> Vec<PathBuf> {
    let links = |entry: std::fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_symlink() => vec![entry.path()],
        Ok(kind) if kind.is_dir() => links_under(&entry.path()),
        _ => Vec::new(),
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(links).collect()
}

fn readable_paths() -> Vec<PathBuf> {
    let [fonts, settings, caches] = fontconfig_paths();
    let links: Vec<PathBuf> = fonts.iter().flat_map(|folder| links_under(folder)).collect();
    let glue = tabscope_runtime::engine::glue::folder().into_iter();
    let glue = glue
        .flat_map(|checkout| ["runtime/js", "worker/js", "renderer/js", "words/catalogue"].map(|it| checkout.join(it)));
    [fonts, links, settings, caches, glue.collect()].concat()
}

fn restrict_files() -> Result<bool, Box<dyn Error>> {
    let rules = path_beneath_rules(readable_paths(), AccessFs::ReadFile | AccessFs::ReadDir);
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
