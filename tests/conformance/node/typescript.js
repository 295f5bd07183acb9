// Types are stripped from .ts, .cts and .mts files, and every position stays.
const { stripTypeScriptTypes } = require('node:module');
console.log(require('./support/typed.cts'));
for (const code of ['enum A {}', 'namespace A { let b }', 'class A { constructor(private b) {} }', 'let a: = 1']) {
  try { stripTypeScriptTypes(code); } catch (error) { console.log(error.name, error.code); }
}
import('./support/typed.ts');
