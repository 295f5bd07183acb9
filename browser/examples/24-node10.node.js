/*
title: Node 10 against today
title.zh: Node 10 与现在的 Node
text: Older articles say that Node drains microtasks between phases, or that each
  phase has a microtask queue. There is only one such queue.

  Up to Node 10 it was drained after all the callbacks of a phase. Since Node 11
  it is drained after each callback, as in a browser.
text.zh: 老文章常说“Node 在阶段之间清空微任务”，或者“每个阶段各有一个微任务
  队列”。其实微任务队列只有一个。

  在 Node 10 及以前，一个阶段的回调全部执行完才清空它；从 Node 11 起，每执行完
  一个回调就清空一次，和浏览器一致。
compare: node10
*/
function run(name) {
  console.log(`timer ${name}`);
  Promise.resolve().then(() => {
    console.log(`promise ${name}`);
  });
}
setTimeout(run, 0, "A");
setTimeout(run, 0, "B");

// Both timers are due when the loop starts.
const end = Date.now() + 5;
while (Date.now() < end);
