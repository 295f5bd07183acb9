// A context's globals are the properties of its object, in front of built-ins of its own.
const vm = require('node:vm');
const attempt = (steps) => { try { console.log(steps()); } catch (error) { console.log(error.name, error.code ?? error.message); } };

const sandbox = Object.assign(Object.create({ inherited: 1 }), { count: 1, gone: true });
Object.defineProperty(sandbox, 'fixed', { value: 'fixed' });
const run = (code, options) => vm.runInContext(code, vm.createContext(sandbox), options);
sandbox.peek = () => sandbox.declared;
attempt(() => run('var declared = count + inherited, unset; let lexical = 3; function bump() { count++ } peek()'));
attempt(() => run('bump(); delete gone; implied = lexical; { function inBlock() {} } eval("var evaluated = 1")'));
console.log(Object.keys(sandbox).sort(), sandbox.count, sandbox.implied);
sandbox.declared = 'changed outside';
attempt(() => run('[declared, unset, typeof missing, typeof process, this === globalThis].join()'));
attempt(() => run('missing'));
attempt(() => run('"use strict"; missing = 1'));
attempt(() => run('fixed = 1; fixed'));
attempt(() => run('"use strict"; try { fixed = 1 } catch (error) { error instanceof TypeError }'));
attempt(() => run('(function () { return this })() === this'));
attempt(() => run('new Error("where").stack.split("\\n")[1]', { filename: 'virtual.js', lineOffset: 9, columnOffset: 4 }));
attempt(() => run('for (;;) try { for (;;); } catch {}', { timeout: 20 }));
attempt(() => vm.runInThisContext('for (;;) try { for (;;); } catch {}', { timeout: 20 }));
try { new vm.Script('\n1 +* 2', 'bad.js'); } catch (error) { console.log(error.name, error.stack.split('\n', 2)); }
attempt(() => vm.runInContext('1', {}));
attempt(() => vm.runInNewContext('Function("return 1")', {}, { contextCodeGeneration: { strings: false } }));
attempt(() => vm.compileFunction('return a + b', ['a'], { contextExtensions: [{ b: 2 }] })(1));
attempt(() => vm.compileFunction('return count', [], { parsingContext: sandbox })());
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
console.log(vm.runInContext('this', plain) === plain, plain.Array === Array);
console.log(vm.runInNewContext('({ list: [1, new Map([[1, 2]])], day: new Date(0) })'));
let sum = 0;
for (let i = 0; i < 150; i++) sum += vm.runInNewContext('i', { i });
console.log(sum, run('count'));
(async () => {
  for (let i = 0; i < 150; i++) sum -= await vm.runInNewContext('Promise.resolve(i)', { i });
  console.log(sum);
})();
