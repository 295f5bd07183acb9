//! A renderer's sandbox, and forking.

use nix::errno::Errno;
use nix::unistd::Pid;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tabscope_protocol::messages::Sandbox;
use tabscope_sandbox::{Reach, restrict_calls, restrict_files};

/// As `fork`, but the new process is a child of this one's parent, in a group of its own. There it
/// gives None.
///
/// # Safety
/// No other thread holds a lock, since it would never let go in the new process.
pub unsafe fn fork_sibling() -> std::io::Result<Option<u32>> {
    let (flags, none) = (libc::c_long::from(libc::CLONE_PARENT | libc::SIGCHLD), 0_usize);
    // SAFETY: with no new stack and nothing shared, this is `fork`. Each argument fills its register, as the kernel reads it.
    let pid = Errno::result(unsafe { libc::syscall(libc::SYS_clone, flags, none, none, none, none) })?;
    if pid == 0 {
        nix::unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    }
    Ok(Some(pid as u32).filter(|pid| *pid != 0))
}

/// Must be called before any thread starts. Tells which layers the kernel had.
pub fn enter_sandbox() -> Sandbox {
    Sandbox { landlock: hide_files(), seccomp: restrict_calls(Reach::Nothing) }
}

/// The first layer. A fork inherits it from its zygote.
pub fn hide_files() -> bool {
    static HIDDEN: LazyLock<bool> = LazyLock::new(|| {
        load_what_needs_files();
        restrict_files(readable_paths())
    });
    *HIDDEN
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
