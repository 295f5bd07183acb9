setTimeout(() => console.log("timeout"), 10);
Promise.resolve().then(() => console.log("promise"));
console.log("script");
