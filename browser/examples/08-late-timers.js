/*
title: Timers are never early, and often late
title.zh: 定时器不会提前，却常常迟到
text: A timer's delay says when its task may enter the queue, not when it runs.

  The `timer` thread is punctual: after 10 ms the task is in its queue. But `js`
  is busy for 200 ms, and nothing interrupts a running task.
text.zh: 定时器的延时说的是任务最早何时入队，而不是何时执行。

  `timer` 线程很准时：10 毫秒一到，任务就进了队列。可是 `js` 线程要忙 200
  毫秒，而正在执行的任务不会被打断。
*/
const start = Date.now();

setTimeout(() => {
  const late = Date.now() - start >= 200;
  console.log(late ? "timer, late" : "timer, on time");
}, 10);

console.log("busy for 200 ms");
while (Date.now() - start < 200);
console.log("free again");
