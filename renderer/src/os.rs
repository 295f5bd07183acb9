//! A renderer's sandbox, forking, and its time zone.

use nix::errno::Errno;
use nix::unistd::Pid;
use parking_lot::RwLock;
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

/// The zone that a driver emulates. As in Chromium, it holds for the whole process.
static TIME_ZONE: RwLock<Option<String>> = RwLock::new(None);

pub fn set_time_zone(name: Option<String>) {
    *TIME_ZONE.write() = name;
}

/// Takes the place of the C library's, which is where the engine's `Date` gets its offsets. The engine has no hook
/// for that, and in the sandbox the C library cannot read another zone's rules.
#[unsafe(no_mangle)]
unsafe extern "C" fn localtime_r(time: *const libc::time_t, result: *mut libc::tm) -> *mut libc::tm {
    type Original = unsafe extern "C" fn(*const libc::time_t, *mut libc::tm) -> *mut libc::tm;
    static ORIGINAL: LazyLock<Original> = LazyLock::new(|| {
        // SAFETY: the C library has that function, of that type.
        unsafe {
            std::mem::transmute::<*mut libc::c_void, Original>(libc::dlsym(libc::RTLD_NEXT, c"localtime_r".as_ptr()))
        }
    });
    // SAFETY: the caller gives pointers that are valid, as the C library requires.
    unsafe {
        let offset = TIME_ZONE.read().as_ref().and_then(|zone| tabscope_intl::zones::offset(zone, *time as f64 * 1e3));
        let Some(offset) = offset else { return (*ORIGINAL)(time, result) };
        let filled = libc::gmtime_r(&(*time + libc::time_t::from(offset)), result);
        (*result).tm_gmtoff = offset.into();
        filled
    }
}
