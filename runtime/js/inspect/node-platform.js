// Node prints the interfaces that it shares with browsers by a choice of fields, in an order of its own.

/** @type {(names: string) => (object: any) => Record<string, unknown>} */
const picking = (names) => (object) =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, object[name]]));

/** @type {(pairs: Iterable<[string, unknown]>, merge: (values: unknown[]) => unknown) => Record<string, unknown>} */
function byName(pairs, merge) {
  const groups = [...Map.groupBy(pairs, ([name]) => name)];
  return Object.fromEntries(groups.map(([name, group]) => [name, merge(group.map(([, value]) => value))]));
}

const ENTRY = "name entryType startTime duration detail";
const EVENT = "type defaultPrevented cancelable timeStamp";

/** @type {Record<string, ((object: any) => Record<string, unknown>) | undefined>} */
const FIELDS = {
  AbortSignal: picking("aborted"),
  CustomEvent: picking(EVENT),
  Event: picking(EVENT),
  File: picking("size type name lastModified"),
  FormData: (form) => byName(form, (values) => (values.length > 1 ? values : values[0])),
  Headers: (headers) => byName(headers, (values) => values.join(", ")),
  PerformanceMark: picking(ENTRY),
  PerformanceMeasure: picking(ENTRY),
  ReadableStream(stream) {
    const { state, controller } = require("runtime/streams/readable-stream").toReadable(stream, "inspect");
    return { locked: stream.locked, state, supportsBYOB: controller.isBytes };
  },
  Response: picking("status statusText headers body bodyUsed ok redirected type url"),
  WritableStream(stream) {
    const { state } = require("runtime/streams/writable-stream").toWritable(stream, "inspect");
    return { locked: stream.locked, state };
  },
};

/**
 * Undefined for an interface that prints as it does in a page.
 * @type {(object: object, interfaceName: string) => Record<string, unknown> | undefined}
 */
const fieldsOf = (object, interfaceName) => FIELDS[interfaceName]?.(object);

module.exports = { fieldsOf };
