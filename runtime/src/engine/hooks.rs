use super::{Js, Object, Value, call, type_error, undefined};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The glue functions that Rust calls, by the names of the `native.d.ts` files.
#[derive(Default)]
pub struct Hooks(RefCell<FxHashMap<String, Value>>);

impl Hooks {
    pub fn set_all(&self, hooks: &Object) -> Js<()> {
        let hooks = hooks.props::<String, Value>().collect::<Js<Vec<_>>>()?;
        self.0.borrow_mut().extend(hooks);
        Ok(())
    }

    pub fn call(&self, name: &str, arguments: &[Value]) -> Js<Value> {
        let hook = self.0.borrow().get(name).cloned();
        call(&hook.ok_or_else(|| type_error(&format!("glue has set no {name} hook")))?, &undefined(), arguments)
    }
}
