// assert compares deeply, checks what is thrown, and says how the values differ.
const assert = require('assert');
const { isDeepStrictEqual } = require('util');

function attempt(block) {
  try {
    block();
    console.log('passed');
  } catch (error) {
    console.log(error.name, error.code, error.operator, error.generatedMessage, JSON.stringify(error.message));
  }
}
const cycle = () => {
  const object = {};
  return Object.assign(object, { object });
};
const pairs = [
  [NaN, NaN], [0, -0], [[1, , 3], [1, undefined, 3]], [cycle(), cycle()], [{}, Object.create(null)],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Map([[{}, 1]]), new Map([[{}, 2]])], [new Date(1), new Date(2)],
  [new Error('a'), new Error('a')], [new Error('a'), new TypeError('a')], [Buffer.of(1), Uint8Array.of(1)],
  [Object(1), Object(2)], [/a/g, /a/], [new URL('a:b'), new URL('a:c')], [{ [Symbol.iterator]: 1 }, {}],
];
console.log(pairs.map(([left, right]) => Number(isDeepStrictEqual(left, right))).join(''));
const fails = () => {
  throw new RangeError('too far');
};
attempt(() => {
  assert(1 > 2);
});
attempt(() => {
  assert.ok([].includes(')'));
});
attempt(() => assert.ok(0, 'my words'));
attempt(() => assert.equal(1, '1'));
attempt(() => assert.equal(1, 2));
attempt(() => assert.strict.equal(1, '1'));
attempt(() => assert.strictEqual('the first text', 'the second text'));
attempt(() => assert.strictEqual({}, {}));
attempt(() => assert.notStrictEqual(1, 1));
attempt(() => assert.deepEqual({ a: 1 }, { a: '1' }));
attempt(() => assert.deepStrictEqual({ a: 1, b: [1, 2] }, { a: 1, b: [1, 3] }));
attempt(() => assert.deepStrictEqual(['a', 'b'], ['a', 'b', 'c']));
attempt(() => assert.match('abc', /d/));
attempt(() => assert.throws(() => {}, TypeError));
attempt(() => assert.throws(fails, TypeError));
attempt(() => assert.throws(fails, /near/));
attempt(() => assert.throws(fails, { name: 'RangeError', message: /far/ }));
attempt(() => assert.doesNotThrow(fails));
attempt(() => assert.ifError(new Error('lost')));
attempt(() => assert.fail());
assert.rejects(Promise.resolve()).catch((error) => console.log(error.message));
assert.rejects(async () => fails(), RangeError).then(() => console.log('rejected as expected'));
