/*
title: nextTick in an ES module
title.zh: ES 模块里的 nextTick
text: It is often said that `nextTick` always comes before promises. The top level
  of an ES module runs while Node is already emptying the microtask queue, so
  there the promise comes first.

  Delete the `import` line. The file becomes CommonJS, and the order flips.
text.zh: 常有人说“`nextTick` 总是先于 Promise”。可是 ES 模块的顶层代码执行时，
  Node 已经在清空微任务队列了，所以在这里 Promise 反而在前。

  删掉 `import` 那一行，文件就成了 CommonJS，顺序也随之反转。
*/
import process from "node:process";

process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
console.log("module end");
