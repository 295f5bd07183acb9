// What Node 24 has here and tabscope lacks. tests/glue/record-absent-names.mjs writes this file.

module.exports = {
  globalThis: `
    CryptoKey PerformanceResourceTiming SubtleCrypto URLPattern WebAssembly`,
};
