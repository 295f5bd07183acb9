// From a specifier to a URL. Unlike `require`, `import` adds no extension and opens no folder.
// https://nodejs.org/api/esm.html#resolution-algorithm-specification

const { resolutionError } = require("node/modules/commonjs");
const { isBuiltin, isReserved, missingCoreModule, withoutScheme } = require("node/modules/core");
const native = require("node/native");
const { dirname } = require("node/path");
const { hrefOfPath, pathOfHref } = require("node/url/file");
const { parseUrl } = require("runtime/native");

const FILE_TYPE_BITS = 0o170000;
const DIRECTORY = 0o040000;

/** @type {(code: string, message: string) => Error} */
const failure = (code, message) => require("node/errors").codedError(Error, code, message);

/** @type {(specifier: string, importer: string) => string} */
function resolvePackage(specifier, importer) {
  const found = native.resolve(specifier, dirname(importer), "import");
  if (found.error === undefined) return hrefOfPath(found.path);
  if (found.error !== "not-found") throw resolutionError(found);
  throw failure("ERR_MODULE_NOT_FOUND", `Cannot find package '${specifier}' imported from ${importer}`);
}

/** @type {(href: string, importer: string) => string} */
function resolveFile(href, importer) {
  const path = pathOfHref(href);
  const real = native.runNow("realpath", [path]);
  if (typeof real !== "string") {
    throw failure("ERR_MODULE_NOT_FOUND", `Cannot find module '${path}' imported from ${importer}`);
  }
  const stat = native.runNow("stat", [real]);
  if ("mode" in stat && (stat.mode & FILE_TYPE_BITS) === DIRECTORY) {
    const message = `Directory import '${path}' is not supported resolving ES modules imported from ${importer}`;
    throw failure("ERR_UNSUPPORTED_DIR_IMPORT", message);
  }
  return hrefOfPath(real);
}

/**
 * @param {string} specifier
 * @param {string} referrer A module's URL or a CommonJS file's path. Other code imports from the current folder.
 * @returns {string}
 */
function resolveImport(specifier, referrer, mustExist = true) {
  if (isBuiltin(specifier)) return `node:${withoutScheme(specifier)}`;
  let importer = referrer.startsWith("file:") ? pathOfHref(referrer) : referrer;
  if (!importer.startsWith("/")) importer = `${native.cwd()}/[eval]`;
  if (isReserved(specifier)) throw missingCoreModule(specifier, ` (imported from ${importer})`);
  const url = /^\.{0,2}\/|^\.\.?$/.test(specifier)
    ? parseUrl(specifier, hrefOfPath(importer))
    : parseUrl(specifier);
  if (!url) return resolvePackage(specifier, importer);
  if (url.protocol === "data:" || !mustExist) return url.href;
  if (url.protocol === "file:") return resolveFile(url.href, importer) + url.search + url.hash;
  const message = "Only URLs with a scheme in: file, data, and node are supported by the default ESM loader.";
  throw failure("ERR_UNSUPPORTED_ESM_URL_SCHEME", `${message} Received protocol '${url.protocol}'`);
}

exports.resolveImport = resolveImport;
