// Promise.any rejects with a worded AggregateError, one microtask after the last rejection.
Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => {
  console.log(String(error), error.errors, error.stack.split('\n')[0]);
});
Promise.any([]).catch((error) => console.log(error.message, error.errors));
Promise.any([Promise.reject(1), 'first']).then(console.log);
Promise.any(5).catch((error) => console.log(error.name));
Promise.resolve()
  .then(() => console.log('hop 1'))
  .then(() => console.log('hop 2'));

class Mine extends Promise {}
console.log(Mine.any([1]) instanceof Mine, Promise.any.name, Promise.any.length);
