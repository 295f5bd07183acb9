/*
title: Node's phases
title.zh: Node 事件循环的各个阶段
text: Node's loop goes round a ring of phases, each with its own queue. `poll`
  waits for I/O and runs its callbacks, `check` runs `setImmediate`, `close`
  runs close events, and `timers` runs the timers that are due.

  The three callbacks here are set up in `poll`. They run in the order of the
  ring, not in the order of the lines.
text.zh: Node 的事件循环绕着一圈阶段转，每个阶段有自己的队列：`poll` 等待 I/O
  并执行其回调，`check` 执行 `setImmediate`，`close` 执行关闭事件，`timers`
  执行到期的定时器。

  这里的三个回调都是在 `poll` 阶段登记的。它们按阶段的顺序执行，而不是按代码的
  顺序。
*/
const net = require("net");

const server = net.createServer((socket) => {
  console.log("connection");
  setTimeout(() => console.log("timeout"), 0);
  socket.on("close", () => console.log("close"));
  setImmediate(() => console.log("immediate"));
  socket.destroy();
  server.close();
});

server.listen(0, "127.0.0.1", () => {
  net.connect(server.address().port, "127.0.0.1");
});
