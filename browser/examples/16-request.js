/*
title: A request's way through the threads
title.zh: 一个请求经过哪些线程
text: `fetch` gives the request to the `http` thread, which sends it to the
  browser process, where the sockets are. Meanwhile `js` is free. The response
  comes back through `http`, and `event-trigger` queues it as a task.

  It is often said that promises run on the HTTP thread. Only the request is
  elsewhere: that task resolves the promise, and the callback is a microtask on
  `js`.
text.zh: `fetch` 把请求交给 `http` 线程，再由它发给持有网络连接的浏览器进程。
  这期间 `js` 线程是空闲的。响应经 `http` 线程返回，由 `event-trigger` 作为
  宏任务放进队列。

  常有人说“Promise 在 HTTP 线程上执行”。其实在别处的只有请求本身：那个宏任务
  让 Promise 兑现，回调则是 `js` 线程上的微任务。
*/
async function load() {
  const url = "/api/delay?ms=300&body=hello";
  const response = await fetch(url);
  console.log(`status ${response.status}`);
  console.log(`body ${await response.text()}`);
}

load();
setTimeout(() => console.log("timeout"), 50);
console.log("script end");
