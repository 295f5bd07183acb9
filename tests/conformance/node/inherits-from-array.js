// util.inherits takes any base that has a prototype, even one that is itself an array or a function.
const { inherits } = require('node:util');
for (const Base of [Array, Function, () => {}]) {
  function Derived() {}
  try {
    inherits(Derived, Base);
    console.log(new Derived() instanceof Base, Derived.super_ === Base);
  } catch (error) {
    console.log(error.code);
  }
}
