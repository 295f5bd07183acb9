// Lists of [name, value] in which a name may repeat: headers and form entries. They change in place.

/** @type {(list: [string, unknown][], name: string, from?: number) => void} */
function removePairs(list, name, from = 0) {
  let kept = from;
  for (let i = from; i < list.length; i++) if (list[i][0] !== name) list[kept++] = list[i];
  list.length = kept;
}

/**
 * Replaces the first pair of that name and removes the others, or else appends.
 * @type {<T extends [string, unknown]>(list: T[], pair: T) => void}
 */
function setPair(list, pair) {
  let index = 0;
  while (index < list.length && list[index][0] !== pair[0]) index++;
  list[index] = pair;
  removePairs(list, pair[0], index + 1);
}

module.exports = { removePairs, setPair };
