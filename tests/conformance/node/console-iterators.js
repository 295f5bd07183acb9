// Printing an iterator of a Map or a Set shows what is left of it, and does not use it up.
const map = new Map([['a', 1], ['b', { deep: true }], ['c', 3]]);
const set = new Set([1, 'two']);
console.log(map.keys(), map.values(), map.entries());
console.log(set.values(), set.entries(), new Map().keys());

const keys = map.keys();
keys.next();
console.log(keys, keys.next().value, keys);
console.log([...keys], keys);
