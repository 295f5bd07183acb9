//! The keys of glue's internal slots. Each realm runs its own copy of a module, and all copies get the same keys, so
//! that one realm's methods work on another's objects.

use super::{Js, Key, Text, Value, owned, qjs, raw_context};
use crate::agent::agent;
use crate::realm::{self, RealmId};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ffi::CString;

/// By module and description: the symbol, and the last realm that asked for it.
#[derive(Default)]
pub(crate) struct PrivateSymbols(RefCell<FxHashMap<(qjs::JSAtom, CString), (Key, RealmId)>>);

/// A module that asks twice with one description gets two symbols.
pub(super) fn private_symbol(Text(description): Text) -> Js<Value> {
    let (agent, description, asker) = (agent(), CString::new(description)?, realm::current());
    // SAFETY: the string ends in NUL, and the new values are ours. The atoms are kept as long as the runtime.
    unsafe {
        let name = (qjs::JS_GetScriptOrModuleName(raw_context(), 1), description);
        let mut symbols = agent.engine.private_symbols.0.borrow_mut();
        if let Some((key, last_asker)) = symbols.get_mut(&name).filter(|(_, last_asker)| *last_asker != asker) {
            *last_asker = asker;
            return owned(qjs::JS_AtomToValue(raw_context(), key.0));
        }
        let symbol = owned(qjs::JS_NewPrivateSymbol(raw_context(), name.1.as_ptr()))?;
        symbols.entry(name).or_insert_with(|| (Key::new(&symbol), asker));
        Ok(symbol)
    }
}
