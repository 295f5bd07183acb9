/*
title: setTimeout against setImmediate
title.zh: setTimeout 与 setImmediate 谁先
text: `setTimeout(f, 0)` really means 1 ms. In the main script it is a race: the
  timer wins only if that millisecond has passed when the loop starts. Explore
  finds both orders.

  Inside an I/O callback there is no race. `check` follows `poll`, so the
  immediate always comes first.
text.zh: `setTimeout(f, 0)` 其实是 1 毫秒。在主脚本里这是一场竞争：只有循环开始
  时这 1 毫秒已经过去，定时器才会在前。用“探索”可以找到这两种顺序。

  在 I/O 回调里则没有悬念：`poll` 之后紧接着就是 `check`，所以 `setImmediate`
  总是在前。
explore: yes
*/
const fs = require("fs");

function race(where, then) {
  let left = 2;
  function finish(name) {
    console.log(`${where}: ${name}`);
    if (--left === 0 && then) then();
  }
  setTimeout(finish, 0, "timeout");
  setImmediate(finish, "immediate");
}

race("main", () => fs.stat(".", () => race("I/O")));
