// What the Rust side of `worker` offers to glue code, in pages and in workers.

/**
 * Starts a thread that calls `start(init)` of `worker/scope` as its first task, with a structured
 * clone of `init`. Throws a RangeError past the limit of workers for a tab.
 */
export function spawnWorker(name: string, init: unknown, transfer: object[]): number;
/** Stops the worker and its own workers at once, even inside a busy loop. */
export function terminateWorker(worker: number): void;
/** In a worker: ends it after the current task. */
export function closeThisWorker(): void;
