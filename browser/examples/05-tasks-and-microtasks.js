/*
title: Synchronous code, tasks and microtasks
title.zh: 同步代码、宏任务与微任务
text: The event loop runs one task to its end, then every microtask, and only
  then the next task. The script itself is the first task.

  A promise's executor is synchronous. Its `then` callback is a microtask. A
  timer's callback is a new task, so it comes last, even with a delay of 0.
text.zh: 事件循环先把一个宏任务执行完，再清空所有微任务，然后才轮到下一个
  宏任务。整段脚本本身就是第一个宏任务。

  传给 `new Promise` 的函数是同步执行的；`then` 的回调是微任务；定时器的回调是
  新的宏任务，所以即使延时为 0 也排在最后。
*/
console.log("script start");

setTimeout(() => {
  console.log("timeout");
}, 0);

const promise = new Promise((resolve) => {
  console.log("executor");
  resolve();
});
promise.then(() => {
  console.log("then");
});

console.log("script end");
