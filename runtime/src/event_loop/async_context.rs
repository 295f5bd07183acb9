//! Carries a value, the async context, from the code that asks for later work to that work.
//! <https://tc39.es/proposal-async-context/>
//!
//! The engine has no place for it, and says nothing when a job or a reaction is added. But all that was added
//! since the context last changed belongs to that context. So just before each change, the new jobs and
//! reactions are stamped with it. No job is added or moved, so the order of microtasks stays as it was.

use crate::agent::{Agent, agent, try_agent};
use crate::engine::{Arguments, Job, Js, Natives, Object, Value, borrowed, null, owned, promises, qjs};
use crate::engine::{raw_context, raw_runtime};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};

/// None is the empty context.
pub type Context = Option<Value>;

/// It exists from the first use of a context. Until then nothing is stamped.
pub(super) struct Follower {
    current: RefCell<Context>,
    /// The private symbol under which a reaction's function has its context, or null.
    stamp: Value,
    /// The promises that may have got a reaction since the last change.
    subscribed: RefCell<Vec<Value>>,
    of_jobs: RefCell<FxHashMap<Job, Context>>,
}

thread_local!(static IS_FOLLOWED: Cell<bool> = const { Cell::new(false) });

#[inline]
fn with_follower<T>(work: impl FnOnce(&Follower, &Agent) -> T) -> Option<T> {
    let agent = IS_FOLLOWED.get().then(try_agent)??;
    let follower = agent.microtasks.async_context.get()?;
    Some(work(follower, &agent))
}

impl Follower {
    fn stamp_of(&self, function: &Object) -> Option<Context> {
        let stamp: Value = function.get(self.stamp.clone()).ok()?;
        (!stamp.is_undefined()).then(|| Some(stamp).filter(|stamp| !stamp.is_null()))
    }

    fn stamp_new_work(&self, agent: &Agent) {
        let current = self.current.borrow().clone();
        for promise in self.subscribed.take() {
            promises::each_reaction(&promise, |function| {
                let Some(function) = function.as_object() else { return true };
                self.stamp_of(function).is_none()
                    && function.set(self.stamp.clone(), current.clone().unwrap_or_else(null)).is_ok()
            });
        }
        let (jobs, mut of_jobs) = (agent.microtasks.jobs(), self.of_jobs.borrow_mut());
        let mut next = jobs.before(None);
        while let Some(job) = next.filter(|job| !of_jobs.contains_key(job)) {
            // A reaction belongs to the code that subscribed, and not to the code that settled the promise.
            let stamped = job.reaction().and_then(|function| self.stamp_of(function.as_object()?));
            of_jobs.insert(job, stamped.unwrap_or_else(|| current.clone()));
            next = jobs.before(Some(job));
        }
    }
}

#[inline]
fn current() -> Context {
    with_follower(|follower, _| follower.current.borrow().clone()).flatten()
}

/// Gives the context that was current.
#[inline]
fn enter(context: Context) -> Context {
    let change = |follower: &Follower, agent: &Agent| {
        follower.stamp_new_work(agent);
        follower.current.replace(context)
    };
    with_follower(change).flatten()
}

#[inline]
pub(super) fn run_in<T>(context: Context, work: impl FnOnce() -> T) -> T {
    let outer = enter(context);
    let result = work();
    enter(outer);
    result
}

pub(super) fn of_job(job: Job) -> Context {
    let look_up = |follower: &Follower, agent: &Agent| {
        follower.stamp_new_work(agent);
        follower.of_jobs.borrow().get(&job).cloned()?
    };
    with_follower(look_up).flatten()
}

/// Runs the job at the front of the queue by `execute`, in that job's context.
#[inline]
pub(super) fn run_next_job(execute: impl FnOnce()) {
    let begin = |follower: &Follower, agent: &Agent| {
        follower.stamp_new_work(agent);
        let context = follower.of_jobs.borrow_mut().remove(&agent.microtasks.jobs().after(None)?);
        follower.current.replace(context.flatten())
    };
    let outer = with_follower(begin).flatten();
    execute();
    enter(outer);
}

/// `data` is the callback and its context. After a throw the context stays, for those who handle the error.
unsafe extern "C" fn call_bound(
    engine: *mut qjs::JSContext,
    this: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    data: *mut qjs::JSValue,
) -> qjs::JSValue {
    // SAFETY: the engine keeps the arguments and the two values of `bind` alive during the call.
    unsafe {
        let outer = enter(Some(borrowed(*data.add(1))));
        let result = qjs::JS_Call(engine, *data, this, count, arguments);
        if !qjs::JS_IsException(result) {
            enter(outer);
        }
        result
    }
}

fn bind(callback: &Value, context: &Value) -> Js<Value> {
    let mut data = [callback.as_raw(), context.as_raw()];
    // SAFETY: the engine takes references of its own to the data, and the new function is ours.
    unsafe { owned(qjs::JS_NewCFunctionData(raw_context(), Some(call_bound), 0, 0, 2, data.as_mut_ptr())) }
}

/// The arguments, with each function bound to the current context. None if that is the empty one.
pub(crate) fn bind_callbacks(arguments: Arguments) -> Js<Option<Vec<Value>>> {
    let Some(context) = current() else { return Ok(None) };
    let bound = arguments.values().map(|value| if value.is_function() { bind(&value, &context) } else { Ok(value) });
    bound.collect::<Js<Vec<Value>>>().map(Some)
}

fn note_subscription(promise: Value) {
    with_follower(|follower, _| follower.subscribed.borrow_mut().push(promise));
}

/// `then` makes a promise from its parent, and `await` makes one for a value that is none.
unsafe extern "C" fn promise_hook(
    _: *mut qjs::JSContext,
    event: qjs::JSPromiseHookType,
    promise: qjs::JSValue,
    parent: qjs::JSValue,
    _: *mut c_void,
) {
    if event == qjs::JSPromiseHookType_JS_PROMISE_HOOK_INIT {
        // SAFETY: the engine keeps both alive during the call.
        note_subscription(unsafe { borrowed(if qjs::JS_IsObject(parent) { parent } else { promise }) });
    }
}

fn follow() -> Js<()> {
    // SAFETY: the string ends in NUL, the new symbol is ours, and the hook uses no opaque pointer.
    let stamp = unsafe {
        qjs::JS_SetPromiseHook(raw_runtime(), Some(promise_hook), std::ptr::null_mut());
        owned(qjs::JS_NewPrivateSymbol(raw_context(), c"async context".as_ptr()))?
    };
    // All that is waiting already belongs to the empty context.
    let subscribed = RefCell::new(promises::all());
    let follower = Follower { current: RefCell::default(), stamp, subscribed, of_jobs: RefCell::default() };
    agent().microtasks.async_context.get_or_init(|| follower);
    IS_FOLLOWED.set(true);
    Ok(())
}

pub(super) fn install(natives: &Natives) {
    natives.add("followAsyncContext", follow);
    natives.add("asyncContext", || current().unwrap_or_else(null));
    natives.add("setAsyncContext", |context: Value| drop(enter(Some(context).filter(|context| !context.is_null()))));
    natives.add("noteSubscription", note_subscription);
}
