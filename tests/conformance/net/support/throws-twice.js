setTimeout(() => {
  throw new Error('later');
});
throw new Error('at once');
