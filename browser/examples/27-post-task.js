/*
title: Task priorities
title.zh: 任务的优先级
text: `scheduler.postTask` lets a page say which queue goes next. No task runs
  while one of a higher priority is waiting, however long it has waited itself.
  A `user-visible` task ranks with timers and messages.

  `scheduler.yield()` ends the task and resumes in a new one, ahead of the other
  tasks of its priority. So urgent work gets in, and the rest does not.
text.zh: `scheduler.postTask` 让页面决定下一个取哪个队列。只要还有更高优先级
  的任务在等待，低优先级的任务等得再久也不会执行。`user-visible` 任务与定时器、
  消息同级。

  `scheduler.yield()` 结束当前任务，再在一个新任务里继续，而且排在同级的其他
  任务前面。所以紧急的工作能插进来，其余的不能。
*/
function post(priority) {
  const task = () => console.log(priority);
  scheduler.postTask(task, { priority });
}

post("background");

scheduler.postTask(async () => {
  console.log("first half");
  post("user-blocking");
  await scheduler.yield();
  console.log("second half");
});

post("user-visible");
