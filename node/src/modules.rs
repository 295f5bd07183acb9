//! Where `require` and `import` find files and packages, by oxc's resolver.

use oxc_resolver::{ModuleType, ResolveError, ResolveOptions, Resolver};
use tabscope_runtime::engine::{Js, Natives, Text, Value};
use tabscope_runtime::object;
use tabscope_runtime::source::syntax;

fn resolve(Text(specifier): Text, Text(directory): Text, Text(kind): Text) -> Js<Value> {
    // A new resolver each time: its cache would miss the files that the script writes.
    let resolver = Resolver::new(ResolveOptions {
        fully_specified: kind == "import" && specifier.starts_with(['.', '/']),
        condition_names: vec!["node".into(), kind, "module-sync".into()],
        extensions: vec![".js".into(), ".json".into()],
        module_type: true,
        ..ResolveOptions::default()
    });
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
    natives.add("hasModuleSyntax", |Text(source)| syntax::has_module_syntax(&source));
}
