console.log('module body', microtasksSoFar());
