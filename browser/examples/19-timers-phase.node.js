/*
title: Timers are no longer the first phase
title.zh: timers 已不再是第一个阶段
text: Most diagrams begin each turn with `timers`. Since libuv 1.45 (Node 20),
  timers run once before the loop starts, and from then on at the end of each
  turn.

  Timer A is due before the loop, and timer B ends the first turn. Node 10 prints
  the same, but there B opens the second turn: the ring is the same, and only
  its starting point has moved.
text.zh: 多数示意图都把 `timers` 画在每一轮的开头。从 libuv 1.45（Node 20）起，
  定时器在循环开始前先执行一次，之后都在每一轮的末尾执行。

  定时器 A 在循环开始前就到期了，定时器 B 则在第一轮末尾执行。Node 10 的输出
  相同，但 B 是在第二轮的开头执行的：还是那个环，只是起点变了。
compare: node10
*/
function busy(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}

setTimeout(() => console.log("timer A"), 1);
setImmediate(() => {
  console.log("immediate");
  setTimeout(() => console.log("timer B"), 1);
  busy(5);
});
busy(5);
