// A binding is a global function that sends its argument to the client.

const { Error, create, defineProperty } = require("runtime/intrinsics");
const { contexts } = require("runtime/devtools/contexts");
const { host } = require("runtime/devtools/host");

/** @import { Context } from "runtime/devtools/contexts" */

/** @typedef {{ name: string, executionContextId?: number, executionContextName?: string }} Binding */

/** @type {Record<string, Binding[]>} By name. */
const bindings = create(null);

/** @type {(binding: Binding, context: Context) => void} */
function install({ name, executionContextId, executionContextName }, context) {
  if ((executionContextId ?? context.id) !== context.id) return;
  if ((executionContextName ?? context.name) !== context.name) return;
  /** @param {unknown[]} given */
  const value = (...given) => {
    if (given.length !== 1 || typeof given[0] !== "string")
      throw new Error("Invalid arguments: should be exactly one string.");
    if (name in bindings)
      host.emit("Runtime.bindingCalled", { name, payload: given[0], executionContextId: context.id });
  };
  defineProperty(context.global, name, { value, writable: true, enumerable: true, configurable: true });
}

/** @param {Context} context A new one. */
function installBindings(context) {
  for (const name in bindings)
    for (let i = 0; i < bindings[name].length; i++) install(bindings[name][i], context);
}

/** @param {Binding} binding */
function addBinding(binding) {
  const known = (bindings[binding.name] ??= []);
  known[known.length] = binding;
  for (let i = 0; i < contexts.length; i++) install(binding, contexts[i]);
  return {};
}

/** @param {{ name: string }} params The function stays, and sends nothing. */
function removeBinding({ name }) {
  delete bindings[name];
  return {};
}

module.exports = { addBinding, installBindings, removeBinding };
