//! The blocking operations of `native.d.ts`. Each reads its arguments on `js`, and can then run on
//! any thread.

use crate::failure::name_not_found;
use crate::files::{self, Attribute, Stat, files};
use nix::fcntl::OFlag;
use nix::sys::time::TimeSpec;
use nix::unistd::AccessFlags;
use pbkdf2::hmac::{Hmac, KeyInit, Mac};
use rquickjs::{FromJs, IntoJs};
use sha2::Digest;
use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::net::ToSocketAddrs;
use std::os::fd::FromRawFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use tabscope_protocol::messages::{Finding, Quiet};
use tabscope_runtime::engine::{Binary, Ctx, Js, List, Text, Value, to_js, type_error, undefined};
use tabscope_runtime::{findings, object, scheduler};
use tabscope_scheduler::enabled::thread_pool::Access;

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

/// A path, as glue gives it.
struct At(PathBuf);

impl FromJs<'static> for At {
    fn from_js(_: &Ctx, value: Value) -> Js<At> {
        Ok(At(value.get::<Text>()?.0.into()))
    }
}

impl IntoJs<'static> for Stat {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let (stat, ms) =
            (self.metadata, |seconds: i64, nanoseconds: i64| seconds as f64 * 1e3 + nanoseconds as f64 / 1e6);
        let birth = stat.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        object! {
            "dev": stat.dev() as f64, "mode": self.mode, "nlink": self.links as f64, "uid": stat.uid(), "gid": stat.gid(),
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

fn list(folder: &Path) -> io::Result<Vec<List<(String, u32)>>> {
    let mut names = files().list(folder)?;
    names.sort();
    let kind = |name| files().stat(&folder.join(name), false).map_or(0, |stat| stat.kind());
    Ok(names.iter().map(|name| List((text(name.into()), kind(name)))).collect())
}

fn write(descriptor: i32, bytes: &[u8], position: f64) -> io::Result<usize> {
    let mut file = file(descriptor)?;
    let count = if position < 0.0 { file.write(bytes) } else { file.write_at(bytes, position as u64) }?;
    if count > 0 {
        files().note_written(descriptor);
    }
    Ok(count)
}

fn change_open(descriptor: i32, attribute: Attribute) -> io::Result<()> {
    files().change_open(&*file(descriptor)?, attribute)
}

fn times(accessed: f64, modified: f64) -> Attribute {
    let time = |seconds: f64| {
        let micros = (seconds * 1e6).round() as i64;
        TimeSpec::new(micros.div_euclid(1_000_000), micros.rem_euclid(1_000_000) * 1000)
    };
    Attribute::Times(time(accessed), time(modified))
}

/// An id of -1 leaves it as it is.
fn owner(user: f64, group: f64) -> Attribute {
    let id = |number: f64| (number >= 0.0).then_some(number as u32);
    Attribute::Owner(id(user), id(group))
}

fn statfs(path: &Path) -> io::Result<Vec<f64>> {
    let stat = files().statfs(path)?;
    let counts = [stat.blocks(), stat.blocks_free(), stat.blocks_available(), stat.files(), stat.files_free()];
    let kind_and_block_size = [stat.filesystem_type().0 as f64, stat.block_size() as f64];
    Ok(kind_and_block_size.into_iter().chain(counts.map(|count| count as f64)).collect())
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

pub fn access_of(name: &str, arguments: &[Value]) -> Js<Access> {
    Ok(match name {
        "close" | "getaddrinfo" | "randomBytes" | "hash" | "hmac" | "pbkdf2" => Access::None,
        "read" | "stat" | "lstat" | "fstat" | "scandir" | "readlink" | "realpath" | "access" | "statfs" => {
            Access::Reads
        }
        "open" if argument::<i32>(arguments, 1)? == libc::O_RDONLY => Access::Reads,
        _ => Access::Changes,
    })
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
    if access_of(name, arguments)? == Access::Changes {
        findings::note(Finding::QuietStepsMatter(Quiet::File));
    }
    Ok(match name {
        "open" => {
            with!(At(path) => _, flags => i32, mode => u32; files().open(&path, OFlag::from_bits_retain(flags), mode))
        }
        "close" => with!(descriptor => i32; files().close(descriptor)),
        "read" => with!(descriptor => i32, length => usize, position => f64; read(descriptor, length, position)),
        "write" => with!(descriptor => i32, Binary(bytes) => _, position => f64; write(descriptor, &bytes, position)),
        "stat" => with!(At(path) => _; files().stat(&path, true)),
        "lstat" => with!(At(path) => _; files().stat(&path, false)),
        "fstat" => with!(descriptor => i32; files().fstat(&*file(descriptor)?)),
        "scandir" => with!(At(path) => _; list(&path)),
        "mkdir" => with!(At(path) => _, mode => u32; files().mkdir(&path, mode)),
        "mkdtemp" => with!(Text(prefix) => _; files().mkdtemp(&prefix).map(text)),
        "rmdir" => with!(At(path) => _; files().rmdir(&path)),
        "unlink" => with!(At(path) => _; files().unlink(&path)),
        "rename" => with!(At(from) => _, At(to) => _; files().rename(&from, &to)),
        "copyfile" => with!(At(from) => _, At(to) => _, exclusive => bool; files::copy(&from, &to, exclusive)),
        "link" => with!(At(existing) => _, At(path) => _; files().link(&existing, &path)),
        "symlink" => with!(At(target) => _, At(path) => _; files().symlink(&target, &path)),
        "readlink" => with!(At(path) => _; files().readlink(&path).map(text)),
        "realpath" => with!(At(path) => _; files().realpath(&path).map(text)),
        "access" => with!(At(path) => _, mode => i32; files().access(&path, AccessFlags::from_bits_retain(mode))),
        "statfs" => with!(At(path) => _; statfs(&path)),
        "chmod" => with!(At(path) => _, mode => u32; files().change(&path, true, Attribute::Mode(mode))),
        "fchmod" => with!(descriptor => i32, mode => u32; change_open(descriptor, Attribute::Mode(mode))),
        "chown" => with!(At(path) => _, user => f64, group => f64; files().change(&path, true, owner(user, group))),
        "lchown" => with!(At(path) => _, user => f64, group => f64; files().change(&path, false, owner(user, group))),
        "fchown" => with!(descriptor => i32, user => f64, group => f64; change_open(descriptor, owner(user, group))),
        "utime" => with!(At(path) => _, read => f64, written => f64; files().change(&path, true, times(read, written))),
        "lutime" => {
            with!(At(path) => _, read => f64, written => f64; files().change(&path, false, times(read, written)))
        }
        "futime" => {
            with!(descriptor => i32, read => f64, written => f64; change_open(descriptor, times(read, written)))
        }
        "ftruncate" => with!(descriptor => i32, length => f64; {
            file(descriptor)?.set_len(length as u64).map(|()| files().note_written(descriptor))
        }),
        "fsync" => with!(descriptor => i32; file(descriptor)?.sync_all()),
        "getaddrinfo" => with!(Text(host) => _; look_up(&host)),
        "randomBytes" => {
            // Drawn here, so that on virtual time the pool's threads cannot change their order.
            let bytes = scheduler::random_bytes(argument(arguments, 0)?);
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
