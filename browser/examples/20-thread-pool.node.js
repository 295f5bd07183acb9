/*
title: Node's thread pool
title.zh: Node 的线程池
text: Node runs your code on one thread, but gives file work and hashing to a
  pool of four. The results come back in the `poll` phase.

  Four slow hashes fill the pool. The tiny `fs.stat` must wait until one of them
  ends, while the timer, which needs no pool thread, is not held up.
text.zh: Node 只用一个线程执行你的代码，但会把文件操作和哈希计算交给四个线程的
  线程池，结果在 `poll` 阶段送回来。

  四个很慢的哈希占满了线程池。小小的 `fs.stat` 只好等其中一个算完；定时器用不着
  线程池，所以不受影响。
*/
const { pbkdf2 } = require("crypto");
const fs = require("fs");

let done = 0;
function hashed() {
  if (++done === 1) console.log("a hash is done");
}
for (let i = 0; i < 4; i++) {
  pbkdf2("key", "salt", 100000, 32, "sha256", hashed);
}

fs.stat(".", () => console.log("stat"));
setTimeout(() => console.log("timeout"), 0);
