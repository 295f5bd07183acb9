/*
title: Worker threads and the pool
title.zh: 工作线程与线程池
text: The pool runs only Node's own work, such as hashing. Your callback for it
  still runs on the main thread, so the pool cannot take a slow function of
  yours off the loop.

  A worker can. It is a thread with its own engine and its own loop, with all the
  phases: its `setImmediate` runs in its own `check`. It shares no variables with
  the main thread. Messages are copied, and arrive in the other loop's `poll`.
text.zh: 线程池只执行 Node 自己的工作，比如计算哈希。你的回调仍然在主线程上运行，
  所以线程池没法替事件循环分担你写的慢函数。

  工作线程可以。它有自己的引擎和自己的事件循环，各个阶段一应俱全：它的
  `setImmediate` 在它自己的 `check` 阶段运行。它和主线程不共享变量，消息是复制
  过去的，在对方的 `poll` 阶段送达。
*/
const { pbkdf2 } = require("crypto");
const { Worker, threadId } = require("worker_threads");

const worker = new Worker(`
  const { parentPort: port, threadId: id } =
    require("worker_threads");
  port.once("message", (n) => setImmediate(() => {
    port.postMessage("thread " + id + " got " + n * n);
  }));
`, { eval: true });

pbkdf2("key", "salt", 1000, 32, "sha256", () => {
  console.log(`pool callback on thread ${threadId}`);
  worker.postMessage(12);
});
worker.on("message", (text) => console.log(text));
worker.on("exit", () => console.log("its loop ended"));
