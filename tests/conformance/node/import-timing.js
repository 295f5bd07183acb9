// import() settles among the microtasks, before the loop turns.
let microtasks = 0;
(function count() {
  if (++microtasks < 30) Promise.resolve().then(count);
})();
globalThis.microtasksSoFar = () => microtasks;
setImmediate(() => console.log('immediate'));
import('./support/counts-microtasks.mjs').then(() => console.log('imported', microtasks));
process.nextTick(() => console.log('tick'));
