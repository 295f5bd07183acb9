/*
title: A lost update
title.zh: 丢失的更新
text: One thread does not mean no races. Other code may run at every `await`, so
  a value read before it may be out of date after it.

  Usually the first deposit is over before the second begins. If its response is
  slow, both read 0 and both write 10. Explore finds that order. To mend it,
  read `balance` after the `await`.
text.zh: 单线程不等于没有竞态。每到一个 `await`，别的代码都可能执行，所以在它
  之前读到的值，在它之后可能已经过时。

  通常第一笔存款完成后，第二笔才开始。可一旦响应变慢，两笔就都读到 0，都写入
  10。用“探索”可以找到这种顺序。修复办法：在 `await` 之后再读 `balance`。
explore: yes
*/
let balance = 0;
let done = 0;

async function deposit(amount) {
  const before = balance;
  await fetch("/api/delay?ms=10&body=ok");
  balance = before + amount;
  if (++done === 2) console.log(`balance ${balance}`);
}

deposit(10);
setTimeout(() => deposit(10), 200);
