/*
title: A lost async context
title.zh: 丢失的异步上下文
text: An `AsyncLocalStorage` store follows the work that you ask the loop for: an
  `await`, a timer, a file read. So each request below keeps its own name.

  A listener is not such work. It waits in a list, and runs inside whoever calls
  `emit`. Request A adds one, request B emits, and A's listener sees B's store.
  `AsyncResource.bind` ties a function to the context in which it was bound.
  `tabscope node --explain` points out the place of the loss.
text.zh: `AsyncLocalStorage` 存储的值会跟随你交给事件循环的工作：`await`、定时器、
  读文件。所以下面每个请求都保有自己的名字。

  监听器不是这样的工作。它存放在列表里，谁调用 `emit`，它就在谁的上下文里运行。
  请求 A 添加了监听器，请求 B 触发事件，于是 A 的监听器看到的是 B 的值。
  `AsyncResource.bind` 把函数固定在绑定时的上下文里。
  `tabscope node --explain` 会指出上下文丢失的位置。
*/
const { AsyncLocalStorage, AsyncResource } =
  require("async_hooks");
const { EventEmitter } = require("events");
const request = new AsyncLocalStorage();
const pool = new EventEmitter();
function say(what) {
  console.log(`${what}: ${request.getStore()}`);
}

request.run("A", async () => {
  pool.on("free", () => say("listener"));
  const bound = AsyncResource.bind(() => say("bound"));
  pool.on("free", bound);
  await Promise.resolve();
  say("after await");
});
request.run("B", () => setTimeout(() => {
  say("timer");
  pool.emit("free");
}));
