// Objects that Node shares with browsers print by Node's choice of fields, and its own objects by theirs.
const assert = require('assert');
const fs = require('fs');

const controller = new AbortController();
console.log(controller);
controller.abort();
console.log(controller.signal, new Headers(), new Headers({ a: '1', 'content-type': 'text/plain' }));
console.log(new Response('body', { status: 201 }));
console.log(new ReadableStream(), new WritableStream(), new File(['a'], 'a.txt', { lastModified: 1 }));
const form = new FormData();
for (const [name, value] of ['a1', 'b2', 'a3']) form.append(name, value);
console.log(form, performance.measure('span', { start: 1, end: 3 }));

const entries = fs.readdirSync(__dirname, { withFileTypes: true });
for (const name of ['console-platform-objects.js', 'support']) {
  const entry = entries.find((each) => each.name === name);
  console.log(Object.assign(entry, { parentPath: '.' }), entry.isFile(), entry.isDirectory());
}
console.log({ ...new assert.AssertionError({ actual: 1, expected: 2, operator: '==' }) });

const timeout = setTimeout(() => console.log(Number.isInteger(timeout._idleStart), timeout._timerArgs));
