// What a module specifier means. https://html.spec.whatwg.org/multipage/webappapis.html#import-maps

const { resolveUrl } = require("runtime/native");
const {
  SyntaxError,
  TypeError,
  create,
  exec,
  isArray,
  keys,
  parseJson,
  sort,
} = require("runtime/intrinsics");
const { print } = require("runtime/console/browser-messages");

/** @typedef {Record<string, string | null>} SpecifierMap Null blocks a specifier. */

/** @type {SpecifierMap} */
const imports = create(null);
/** @type {Record<string, SpecifierMap>} */
const scopes = create(null);

/**
 * A later import map cannot change what a specifier has already meant.
 * @type {Record<string, string>}
 */
const resolved = create(null);

/** @type {(specifier: string, base: string) => string | undefined} */
const parseUrlLike = (specifier, base) =>
  resolveUrl(specifier, exec(/^\.{0,2}\//, specifier) ? base : undefined);

/** @type {(map: object) => string[]} */
const longestFirst = (map) => sort(keys(map), (a, b) => b.length - a.length);

/** @type {(value: any, what: string) => Record<string, unknown>} */
function requireJsonObject(value, what) {
  if (typeof value === "object" && value !== null && !isArray(value)) return value;
  throw new TypeError(`Failed to parse import map: ${what} must be a JSON object.`);
}

/** @type {(entries: Record<string, unknown>, base: string) => SpecifierMap} */
function normalize(entries, base) {
  const map = create(null);
  for (const key of keys(entries)) {
    if (key === "") continue;
    const value = entries[key];
    const address = typeof value === "string" ? parseUrlLike(value, base) : undefined;
    const isValid = address !== undefined && (!key.endsWith("/") || address.endsWith("/"));
    if (!isValid)
      print("warn", `The import map's address for "${key}" is invalid, so that import is blocked.`);
    map[parseUrlLike(key, base) ?? key] = isValid ? address : null;
  }
  return map;
}

/**
 * The first map to name a specifier wins.
 * @type {(target: SpecifierMap, additions: SpecifierMap) => void}
 */
function merge(target, additions) {
  for (const key of keys(additions)) if (!(key in target)) target[key] = additions[key];
}

/** @type {(text: string, base: string) => [target: SpecifierMap, additions: SpecifierMap][]} */
function parseImportMap(text, base) {
  let json;
  try {
    json = parseJson(text);
  } catch (error) {
    throw new SyntaxError(`Failed to parse import map: ${/** @type {Error} */ (error).message}`);
  }
  const { imports: topLevel = {}, scopes: scoped = {} } = requireJsonObject(json, "the top level");
  /** @type {[SpecifierMap, SpecifierMap][]} */
  const parts = [[imports, normalize(requireJsonObject(topLevel, '"imports"'), base)]];
  const byPrefix = requireJsonObject(scoped, '"scopes"');
  for (const prefix of keys(byPrefix)) {
    const map = normalize(requireJsonObject(byPrefix[prefix], `the scope "${prefix}"`), base);
    const url = resolveUrl(prefix, base);
    if (url !== undefined) parts[parts.length] = [(scopes[url] ??= create(null)), map];
  }
  return parts;
}

/** @type {(text: string, baseUrl: string) => void} */
function registerImportMap(text, baseUrl) {
  try {
    for (const [target, additions] of parseImportMap(text, baseUrl)) merge(target, additions);
  } catch (error) {
    require("runtime/errors/report").reportException(error);
  }
}

/**
 * https://html.spec.whatwg.org/multipage/webappapis.html#resolving-an-imports-match
 * @type {(specifier: string, asUrl: string | undefined, map: SpecifierMap) => string | undefined}
 */
function lookUp(specifier, asUrl, map) {
  const mayMatchPrefix = asUrl === undefined || exec(/^(https?|wss?|ftp|file):/, asUrl);
  for (const key of longestFirst(map)) {
    if (key !== specifier && !(mayMatchPrefix && key.endsWith("/") && specifier.startsWith(key))) continue;
    const address = map[key];
    const url =
      address === null || key === specifier ? address : resolveUrl(specifier.slice(key.length), address);
    if (address !== null && url?.startsWith(address)) return url;
    throw new TypeError(`Failed to resolve module specifier "${specifier}": the import map blocks it.`);
  }
  return undefined;
}

/**
 * https://html.spec.whatwg.org/multipage/webappapis.html#resolve-a-module-specifier
 * @type {(specifier: string, base: string) => string}
 */
function resolveSpecifier(specifier, base) {
  const key = `${base} ${specifier}`;
  if (key in resolved) return resolved[key];

  const asUrl = parseUrlLike(specifier, base);
  let url;
  for (const prefix of longestFirst(scopes)) {
    const applies = prefix === base || (prefix.endsWith("/") && base.startsWith(prefix));
    if (applies) url ??= lookUp(asUrl ?? specifier, asUrl, scopes[prefix]);
  }
  url ??= lookUp(asUrl ?? specifier, asUrl, imports) ?? asUrl;
  if (url !== undefined) return (resolved[key] = url);
  throw new TypeError(
    `Failed to resolve module specifier "${specifier}". Relative references must start with either "/", "./", or "../".`,
  );
}

module.exports = { registerImportMap, resolveSpecifier };
