//! Where `require` and `import` find files and packages, by oxc's resolver.

use crate::export_names;
use crate::files::{self, files};
use oxc_resolver::{FileMetadata, ModuleType, ResolveError, ResolveOptions, ResolverGeneric};
use std::io;
use std::path::{Path, PathBuf};
use tabscope_runtime::engine::{Js, Natives, Text, Value};
use tabscope_runtime::object;
use tabscope_runtime::source::syntax;

/// The resolver must see the files that the script sees.
struct ScriptFiles;

fn describe(path: &Path, follow: bool) -> io::Result<FileMetadata> {
    let kind = files().stat(path, follow)?.kind();
    Ok(FileMetadata::new(kind == libc::S_IFREG, kind == libc::S_IFDIR, kind == libc::S_IFLNK))
}

impl oxc_resolver::FileSystem for ScriptFiles {
    fn new() -> ScriptFiles {
        ScriptFiles
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        files::read(path)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(files::read(path)?).map_err(io::Error::other)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        describe(path, true)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        describe(path, false)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(files().readlink(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        files().realpath(path)
    }
}

fn resolve(Text(specifier): Text, Text(directory): Text, Text(kind): Text) -> Js<Value> {
    // A new resolver each time: its cache would miss the files that the script writes.
    let resolver = ResolverGeneric::new_with_file_system(
        ScriptFiles,
        ResolveOptions {
            fully_specified: kind == "import" && specifier.starts_with(['.', '/']),
            condition_names: vec!["node".into(), kind, "module-sync".into()],
            extensions: vec![".js".into(), ".json".into()],
            module_type: true,
            ..ResolveOptions::default()
        },
    );
    match resolver.resolve(directory, &specifier) {
        Ok(found) => {
            let package_type = match found.module_type() {
                Some(ModuleType::Module) => Some("module"),
                Some(ModuleType::CommonJs) => Some("commonjs"),
                _ => None,
            };
            object! { "path": found.path().to_string_lossy().as_ref(), "packageType": package_type }
        }
        Err(error) => {
            let kind = match error {
                ResolveError::NotFound(_) => "not-found",
                ResolveError::PackagePathNotExported { .. } => "not-exported",
                _ => "invalid",
            };
            object! { "error": kind, "message": error.to_string() }
        }
    }
}

pub fn install(natives: &Natives) {
    natives.add("resolve", resolve);
    natives.add("exportNames", |Text(source)| {
        let exports = export_names::of(&source);
        object! { "names": exports.names, "forwarded": exports.forwarded }
    });
    natives.add("hasModuleSyntax", |Text(source)| syntax::has_module_syntax(&source));
}
