/*
title: What await does
title.zh: await 做了什么
text: An async function runs synchronously up to its first `await`. There it
  leaves the call stack, and its caller goes on.

  The rest of the function becomes a microtask once the awaited promise has
  settled. Here it already has, so the rest joins the queue at once, ahead of
  the `then` callback.
text.zh: async 函数在遇到第一个 `await` 之前都是同步执行的。到了 `await`，它就
  离开调用栈，调用者继续往下走。

  等到被等待的 Promise 有了结果，函数剩下的部分就成为一个微任务。这里它已经有
  结果了，所以剩下的部分立刻入队，排在 `then` 的回调前面。
*/
async function outer() {
  console.log("before await");
  await inner();
  console.log("after await");
}
async function inner() {
  console.log("inner");
}

setTimeout(() => console.log("timeout"), 0);
outer();
Promise.resolve().then(() => console.log("then"));
console.log("script end");
