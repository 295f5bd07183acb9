//! Compiles this crate's `js/` folder to QuickJS bytecode. The other crates with glue link to
//! this file.

use rquickjs::{Context, Ctx, Runtime, qjs};
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    let mut table = String::from("&[\n");
    // With this set, the binary reads glue from disk, so edits to it need no build.
    println!("cargo::rerun-if-env-changed=TABSCOPE_GLUE_DIR");
    if env::var_os("TABSCOPE_GLUE_DIR").is_none() {
        println!("cargo::rerun-if-changed=js");
        let prefix = env::var("CARGO_PKG_NAME").unwrap().replace("tabscope-", "");
        let runtime = Runtime::new().unwrap();
        let context = Context::full(&runtime).unwrap();
        for path in scripts(Path::new("js")) {
            let name = format!("{prefix}/{}", path.strip_prefix("js").unwrap().with_extension("").display());
            let file = out.join(name.replace('/', "."));
            let source = fs::read_to_string(&path).unwrap();
            fs::write(&file, context.with(|ctx| compile(&ctx, &name, &source))).unwrap();
            table += &format!("({name:?}, include_bytes!({file:?})),\n");
        }
    }
    fs::write(out.join("glue.rs"), table + "]").unwrap();
}

fn scripts(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            found.extend(scripts(&path));
        } else if path.extension().is_some_and(|extension| extension == "js") {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn compile(ctx: &Ctx, name: &str, source: &str) -> Vec<u8> {
    let wrapped = CString::new(format!("(function (require, module, exports) {{{source}\n}})")).unwrap();
    let file = CString::new(format!("tabscope:{name}")).unwrap();
    let flags = qjs::JS_EVAL_FLAG_STRICT | qjs::JS_EVAL_FLAG_COMPILE_ONLY;
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: both strings end in NUL, and the engine's buffer is copied before it is freed.
    unsafe {
        let code = qjs::JS_Eval(raw, wrapped.as_ptr(), wrapped.count_bytes() as _, file.as_ptr(), flags as _);
        assert!(!qjs::JS_IsException(code), "{name}.js does not compile: {:?}", ctx.catch().as_exception());
        let mut length = 0;
        let flags = qjs::JS_WRITE_OBJ_BYTECODE | qjs::JS_WRITE_OBJ_STRIP_SOURCE;
        let bytes = qjs::JS_WriteObject(raw, &mut length, code, flags as _);
        let bytecode = std::slice::from_raw_parts(bytes, length as _).to_vec();
        qjs::js_free(raw, bytes.cast());
        qjs::JS_FreeValue(raw, code);
        bytecode
    }
}
