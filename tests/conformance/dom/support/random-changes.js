// Changes a tree in an order that looks random but is always the same, and sums up what was read in between.

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (items) => items[below(items.length)];

let serial = 0;
/** An element with a number that tells it from all others. */
function make(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  element.serial = ++serial;
  for (const key in attributes) if (attributes[key] !== null) element.setAttribute(key, attributes[key]);
  element.append(...children);
  return element;
}

const nameOf = (item) =>
  item instanceof Node ? (item.serial ?? item.nodeName) : item?.length === undefined || typeof item === "string" ? item : `[${Array.from(item, nameOf)}]`;

/** Each round makes one change and one reading. Each reading's results are logged as a checksum. */
function changeAndRead(rounds, changes, readings) {
  const names = Object.keys(readings);
  const sums = Object.fromEntries(names.map((name) => [name, 0]));
  for (let round = 0; round < rounds; round++) {
    pick(changes)();
    const name = pick(names);
    const text = `${nameOf(readings[name]())}`;
    for (let i = 0; i < text.length; i++) sums[name] = (sums[name] * 31 + text.charCodeAt(i)) % 1000003;
  }
  for (const name of names) console.log(`${name}: ${sums[name]}`);
}

/** The length of a list, its ends and one more item. */
const sample = (list) => [list.length, list[0], list[list.length - 1], list[below(list.length + 1)]];
