/*
title: process.nextTick
title.zh: process.nextTick
text: After each callback Node empties the tick queue, then the microtask queue,
  and repeats until both are empty. So a tick usually comes before a promise.

  But not always. A tick queued from a microtask waits until the whole microtask
  queue is empty, even for promises that were queued after it.
text.zh: 每个回调结束后，Node 先清空 nextTick 队列，再清空微任务队列，如此反复，
  直到两者都空。所以 nextTick 通常先于 Promise。

  但并非总是如此。在微任务里登记的 nextTick，要等整个微任务队列清空，连比它晚
  入队的 Promise 回调也排在它前面。
*/
Promise.resolve().then(() => {
  console.log("outer promise");
  process.nextTick(() => console.log("inner tick"));
  Promise.resolve().then(() => {
    console.log("inner promise");
  });
});
process.nextTick(() => console.log("outer tick"));
console.log("script end");
