// readFile makes four trips to the pool, so the first turn of the loop ends before it calls back.
const fs = require('fs');

fs.readFile(__filename, () => {
  console.log('readFile');
  // A read of nothing makes no trip at all.
  const fd = fs.openSync(__filename);
  setImmediate(() => console.log('immediate'));
  fs.read(fd, Buffer.alloc(1), 0, 0, 0, (error, count) => console.log('empty read', error, count));
  fs.closeSync(fd);
  console.log('returned');
});
setImmediate(() => console.log('immediate of the first turn'));
