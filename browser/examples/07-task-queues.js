/*
title: Several task queues, one microtask queue
title.zh: 多个宏任务队列，一个微任务队列
text: Timers, messages, responses and input each have a task queue. Order holds
  within a queue, but the browser may choose which queue goes next. Like
  Chromium, tabscope takes the task that became ready first.

  There is only one microtask queue, and it is emptied after every task,
  whichever queue that came from.
text.zh: 定时器、消息、网络响应和用户输入各有自己的宏任务队列。同一个队列里
  先进先出，但下一个取哪个队列由浏览器决定。tabscope 和 Chromium 一样，先取
  最早就绪的那个任务。

  微任务队列只有一个。不管宏任务来自哪个队列，它一结束，微任务队列就会被清空。
*/
function run(name) {
  console.log(name);
  queueMicrotask(() => console.log(`after ${name}`));
}

setTimeout(() => run("timer A"), 0);
setTimeout(() => run("timer B"), 0);

const { port1, port2 } = new MessageChannel();
port1.onmessage = () => run("message");
port2.postMessage(null);
