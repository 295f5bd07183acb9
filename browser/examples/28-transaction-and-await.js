/*
title: Why a transaction ends at an await
title.zh: 事务为什么会在 await 处结束
text: An IndexedDB transaction takes requests only in the task that made it, and
  in the tasks that bring its results. When such a task and its microtasks are
  over and no request is left, it commits by itself.

  So the first `await` is safe: it resumes in a microtask of the `success`
  event. The second resumes after a timer, and a `fetch` would be no better. Get
  what you need first, and then start the transaction.
text.zh: IndexedDB 事务只在两种任务里接受请求：创建它的任务，以及带回它的结果
  的任务。这样的任务连同微任务执行完，又没有剩下的请求，事务就会自动提交。

  所以第一个 `await` 是安全的：它在 `success` 事件的微任务里继续。第二个要等到
  定时器之后才继续，换成 `fetch` 也一样。应该先拿到需要的数据，再开始事务。
*/
const success = (request) =>
  new Promise((done) => (request.onsuccess = done));

async function save(database) {
  const transaction =
    database.transaction("notes", "readwrite");
  transaction.oncomplete = () =>
    console.log("committed");
  const notes = transaction.objectStore("notes");

  await success(notes.put("one", 1));
  notes.put("two", 2);
  console.log("still active");

  await new Promise((done) => setTimeout(done, 500));
  notes.put("three", 3);
}

const opening = indexedDB.open("lesson");
opening.onupgradeneeded = () =>
  opening.result.createObjectStore("notes");
opening.onsuccess = () =>
  save(opening.result)
    .catch((error) => console.log(error.name));
