//! Loads the JavaScript half of the platform, one module at a time and only when it is needed.

use super::{Js, Object, Text, Value, call, ctx, function, owned, qjs, raw_context, type_error, undefined};
use crate::realm::realm;
use crate::source::scripts;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;

/// What `build.rs` makes of a crate's `js/` folder: names and bytecode.
pub type Table = &'static [(&'static str, &'static [u8])];

#[derive(Default)]
pub(crate) struct Glue {
    tables: RefCell<Vec<Table>>,
    /// Each `module` object, from before its code runs, so that cycles work.
    modules: RefCell<FxHashMap<String, Object>>,
    require: OnceCell<Value>,
}

pub fn add_table(table: Table) {
    realm().glue.tables.borrow_mut().push(table);
}

/// A checkout to read glue from, for work on it without builds.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os("TABSCOPE_GLUE_DIR").map(PathBuf::from)
}

/// The exports of a module of natives, which starts empty.
pub(super) fn native_module(name: &str) -> Js<Object> {
    let known = realm().glue.modules.borrow().get(name).cloned();
    known.map_or_else(|| register(name), Ok)?.get("exports")
}

fn register(name: &str) -> Js<Object> {
    let module = Object::new(ctx())?;
    module.set("exports", Object::new(ctx())?)?;
    realm().glue.modules.borrow_mut().insert(name.into(), module.clone());
    Ok(module)
}

pub fn require(name: &str) -> Js<Value> {
    let realm = realm();
    let known = realm.glue.modules.borrow().get(name).cloned();
    if let Some(module) = known {
        return module.get("exports");
    }
    let body = load(name)?;
    let module = register(name)?;
    let require = realm.glue.require.get_or_init(|| super::must(function("require", |Text(name)| require(&name))));
    if let Err(error) =
        call(&body, &undefined(), &[require.clone(), module.clone().into_value(), module.get("exports")?])
    {
        realm.glue.modules.borrow_mut().remove(name);
        return Err(error);
    }
    module.get("exports")
}

/// Calls a function that a glue module exports.
pub fn call_export(module: &str, name: &str, arguments: &[Value]) -> Js<Value> {
    call(&require(module)?.get::<Object>()?.get(name)?, &undefined(), arguments)
}

fn load(name: &str) -> Js<Value> {
    let missing = || type_error(&format!("there is no glue module {name}"));
    if let Some(folder) = folder() {
        let path = folder.join(format!("{}.js", name.replacen('/', "/js/", 1)));
        let source = std::fs::read_to_string(path).map_err(|_| missing())?;
        let wrapped = format!("(function (require, module, exports) {{{source}\n}})");
        return scripts::evaluate(&wrapped, &format!("tabscope:{name}"), 1, qjs::JS_EVAL_FLAG_STRICT);
    }
    let tables = realm().glue.tables.borrow().clone();
    let (_, bytecode) = tables.into_iter().flatten().find(|(known, _)| *known == name).ok_or_else(missing)?;
    // SAFETY: this engine wrote the bytecode when the binary was built.
    unsafe {
        let code =
            qjs::JS_ReadObject(raw_context(), bytecode.as_ptr(), bytecode.len() as _, qjs::JS_READ_OBJ_BYTECODE as _);
        owned(if qjs::JS_IsException(code) { code } else { qjs::JS_EvalFunction(raw_context(), code) })
    }
}
