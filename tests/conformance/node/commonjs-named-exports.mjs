// Of an object literal in module.exports, import sees the keys up to the first value that is not a bare name.
for (const name of ['number', 'method', 'function']) {
  console.log(name, Object.keys(await import(`./support/literals/${name}.cjs`)));
}
for (const name of ['number', 'nothing']) {
  await import(`./support/literals/wants-${name}.mjs`).catch((error) => console.log(error.name, error.message));
}
