//! The blocking operations of `native.d.ts`. Each reads its arguments on `js`, and can then run on
//! any thread.

use crate::failure::name_not_found;
use nix::sys::time::TimeSpec;
use nix::unistd::AccessFlags;
use pbkdf2::hmac::{Hmac, KeyInit, Mac};
use rquickjs::{FromJs, IntoJs};
use sha2::Digest;
use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::net::ToSocketAddrs;
use std::os::fd::{FromRawFd, IntoRawFd};
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use tabscope_runtime::engine::{Binary, Ctx, Js, List, Text, Value, to_js, type_error, undefined};
use tabscope_runtime::{object, seam};

/// A result that becomes a JavaScript value once it is back on `js`.
pub struct Output(Box<dyn FnOnce() -> Js<Value> + Send>);
pub type Outcome = io::Result<Output>;
pub type Operation = Box<dyn FnOnce() -> Outcome + Send>;

impl IntoJs<'static> for Output {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        self.0()
    }
}

pub fn operation<T: IntoJs<'static> + Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Operation {
    Box::new(|| work().map(|result| Output(Box::new(|| to_js(result)))))
}

fn argument<T: FromJs<'static>>(arguments: &[Value], index: usize) -> Js<T> {
    arguments.get(index).cloned().unwrap_or_else(undefined).get()
}

/// The script owns its descriptors, as under Node, and may name any.
fn file(descriptor: i32) -> io::Result<ManuallyDrop<File>> {
    // SAFETY: it is never dropped, and the kernel refuses a descriptor that is not open.
    (descriptor >= 0)
        .then(|| ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor) }))
        .ok_or_else(|| nix::Error::EBADF.into())
}

struct Stat(Metadata);

impl IntoJs<'static> for Stat {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let (stat, ms) = (self.0, |seconds: i64, nanoseconds: i64| seconds as f64 * 1e3 + nanoseconds as f64 / 1e6);
        let birth = stat.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        object! {
            "dev": stat.dev() as f64, "mode": stat.mode(), "nlink": stat.nlink() as f64, "uid": stat.uid(), "gid": stat.gid(),
            "rdev": stat.rdev() as f64, "blksize": stat.blksize() as f64, "ino": stat.ino() as f64,
            "size": stat.size() as f64, "blocks": stat.blocks() as f64,
            "atimeMs": ms(stat.atime(), stat.atime_nsec()), "mtimeMs": ms(stat.mtime(), stat.mtime_nsec()),
            "ctimeMs": ms(stat.ctime(), stat.ctime_nsec()), "birthtimeMs": birth.as_secs_f64() * 1e3,
        }
    }
}

fn text(path: PathBuf) -> String {
    path.to_string_lossy().into_owned()
}

fn read(descriptor: i32, length: usize, position: f64) -> io::Result<Binary> {
    let (mut file, mut bytes) = (file(descriptor)?, vec![0; length]);
    let count = if position < 0.0 { file.read(&mut bytes) } else { file.read_at(&mut bytes, position as u64) }?;
    bytes.truncate(count);
    Ok(Binary(bytes))
}

fn list(folder: &str) -> io::Result<Vec<List<(String, u32)>>> {
    let describe = |entry: io::Result<fs::DirEntry>| {
        entry.map(|entry| {
            (text(entry.file_name().into()), entry.metadata().map_or(0, |stat| stat.mode() & libc::S_IFMT))
        })
    };
    let mut entries = fs::read_dir(folder)?.map(describe).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries.into_iter().map(List).collect())
}

fn copy(from: &str, to: &str, exclusive: bool) -> io::Result<()> {
    let source = fs::metadata(from)?;
    if source.is_dir() {
        return Err(nix::Error::EISDIR.into());
    } else if exclusive {
        File::create_new(to)?;
    } else if fs::metadata(to).is_ok_and(|target| (target.dev(), target.ino()) == (source.dev(), source.ino())) {
        // Copying a file onto itself would empty it.
        return Ok(());
    }
    fs::copy(from, to).map(drop)
}

fn set_times(path: &str, accessed: f64, modified: f64) -> io::Result<()> {
    let [accessed, modified] =
        [accessed, modified].map(|seconds| TimeSpec::from(Duration::try_from_secs_f64(seconds).unwrap_or_default()));
    Ok(nix::sys::stat::utimensat(
        nix::fcntl::AT_FDCWD,
        path,
        &accessed,
        &modified,
        nix::sys::stat::UtimensatFlags::FollowSymlink,
    )?)
}

fn look_up(host: &str) -> io::Result<Vec<String>> {
    let addresses = (host, 0).to_socket_addrs().map_err(|_| name_not_found())?;
    Ok(addresses.map(|address| address.ip().to_string()).collect())
}

/// Runs `$body` with `$Digest` as the hash function of that name.
macro_rules! with_digest {
    ($name:expr, $Digest:ident => $body:expr) => {
        with_digest!($name, $Digest, $body, "md5" md5::Md5, "sha1" sha1::Sha1, "sha224" sha2::Sha224, "sha256" sha2::Sha256,
            "sha384" sha2::Sha384, "sha512" sha2::Sha512)
    };
    ($name:expr, $Digest:ident, $body:expr, $($known:literal $type:ty),*) => {
        match $name.as_str() {
            $($known => { type $Digest = $type; Ok(Binary($body)) })*
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    };
}

/// What an operation does with files.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    None,
    Looks,
    Changes,
}

impl Access {
    pub fn of(name: &str, arguments: &[Value]) -> Js<Access> {
        Ok(match name {
            "close" | "getaddrinfo" | "randomBytes" | "hash" | "hmac" | "pbkdf2" => Access::None,
            "read" | "stat" | "lstat" | "fstat" | "scandir" | "readlink" | "realpath" | "access" => Access::Looks,
            "open" if argument::<i32>(arguments, 1)? == libc::O_RDONLY => Access::Looks,
            _ => Access::Changes,
        })
    }

    /// Whether it can matter which of the two comes first.
    pub fn conflicts_with(self, other: Access) -> bool {
        matches!((self, other), (Access::Changes, Access::Looks | Access::Changes) | (Access::Looks, Access::Changes))
    }
}

pub fn prepare(name: &str, arguments: &[Value]) -> Js<Operation> {
    /// Reads the arguments now, and runs the body later.
    macro_rules! with {
        ($($pattern:pat_param => $type:ty),*; $body:expr) => {{
            let mut indices = 0..;
            $(let $pattern: $type = argument(arguments, indices.next().unwrap_or_default())?;)*
            operation(move || $body)
        }};
    }
    use nix::{fcntl, sys::stat::Mode, unistd};
    if seam::is_exploring() && Access::of(name, arguments)? == Access::Changes {
        seam::quiet::note_that_they_matter();
        crate::process::note_side_effect();
    }
    Ok(match name {
        "open" => with!(Text(path) => _, flags => i32, mode => u32; {
            let flags = fcntl::OFlag::from_bits_retain(flags) | fcntl::OFlag::O_CLOEXEC;
            Ok(fcntl::open(path.as_str(), flags, Mode::from_bits_truncate(mode))?.into_raw_fd())
        }),
        "close" => with!(descriptor => i32; Ok(unistd::close(descriptor)?)),
        "read" => with!(descriptor => i32, length => usize, position => f64; read(descriptor, length, position)),
        "write" => with!(descriptor => i32, Binary(bytes) => _, position => f64; {
            if position < 0.0 { file(descriptor)?.write(&bytes) } else { file(descriptor)?.write_at(&bytes, position as u64) }
        }),
        "stat" => with!(Text(path) => _; fs::metadata(path).map(Stat)),
        "lstat" => with!(Text(path) => _; fs::symlink_metadata(path).map(Stat)),
        "fstat" => with!(descriptor => i32; file(descriptor)?.metadata().map(Stat)),
        "scandir" => with!(Text(path) => _; list(&path)),
        "mkdir" => with!(Text(path) => _, mode => u32; DirBuilder::new().mode(mode).create(path)),
        "mkdtemp" => with!(Text(prefix) => _; Ok(text(unistd::mkdtemp(Path::new(&format!("{prefix}XXXXXX")))?))),
        "rmdir" => with!(Text(path) => _; fs::remove_dir(path)),
        "unlink" => with!(Text(path) => _; fs::remove_file(path)),
        "rename" => with!(Text(from) => _, Text(to) => _; fs::rename(from, to)),
        "copyfile" => with!(Text(from) => _, Text(to) => _, exclusive => bool; copy(&from, &to, exclusive)),
        "link" => with!(Text(existing) => _, Text(path) => _; fs::hard_link(existing, path)),
        "symlink" => with!(Text(target) => _, Text(path) => _; std::os::unix::fs::symlink(target, path)),
        "readlink" => with!(Text(path) => _; fs::read_link(path).map(text)),
        "realpath" => with!(Text(path) => _; fs::canonicalize(path).map(text)),
        "access" => {
            with!(Text(path) => _, mode => i32; Ok(unistd::access(path.as_str(), AccessFlags::from_bits_retain(mode))?))
        }
        "chmod" => with!(Text(path) => _, mode => u32; fs::set_permissions(path, Permissions::from_mode(mode))),
        "fchmod" => {
            with!(descriptor => i32, mode => u32; file(descriptor)?.set_permissions(Permissions::from_mode(mode)))
        }
        "utime" => with!(Text(path) => _, accessed => f64, modified => f64; set_times(&path, accessed, modified)),
        "ftruncate" => with!(descriptor => i32, length => f64; file(descriptor)?.set_len(length as u64)),
        "fsync" => with!(descriptor => i32; file(descriptor)?.sync_all()),
        "getaddrinfo" => with!(Text(host) => _; look_up(&host)),
        "randomBytes" => {
            // Drawn here, so that on virtual time the pool's threads cannot change their order.
            let bytes = seam::random_bytes(argument(arguments, 0)?);
            operation(|| bytes.map(Binary))
        }
        "hash" => with!(Text(digest) => _, Binary(data) => _; with_digest!(digest, D => D::digest(&data).to_vec())),
        "hmac" => with!(Text(digest) => _, Binary(key) => _, Binary(data) => _; {
            with_digest!(digest, D => Hmac::<D>::new_from_slice(&key).map_err(io::Error::other)?.chain_update(&data).finalize().into_bytes().to_vec())
        }),
        "pbkdf2" => {
            with!(Binary(password) => _, Binary(salt) => _, rounds => u32, length => usize, Text(digest) => _; {
                let mut key = vec![0; length];
                with_digest!(digest, D => { pbkdf2::pbkdf2_hmac::<D>(&password, &salt, rounds, &mut key); key })
            })
        }
        _ => return Err(type_error(&format!("there is no operation {name}"))),
    })
}
