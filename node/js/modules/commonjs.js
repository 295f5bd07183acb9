// `require`. The underscored names are Node's own: tools replace them to hook into loading.
// https://nodejs.org/api/modules.html#all-together

const { isReserved, loadCoreModule } = require("node/modules/core");
const { formatOf, parseJsonModule } = require("node/modules/format");
const { readSource } = require("node/modules/source");
const native = require("node/native");
const { process } = require("node/process/object");
const { validateString } = require("node/validators");
const { provideFor } = require("runtime/built-ins/install");
const { compileFunction, evalScript } = require("runtime/native");

const WRAPPER_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

const errors = () => require("node/errors");
/** @param {string} path */
const directoryOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";

/** Where `require` looks for a package that no `node_modules` folder has. */
function globalPaths() {
  const paths = native.launch().env.NODE_PATH?.split(":").filter(Boolean) ?? [];
  return paths.map((path) => require("node/path").resolve(path));
}

class Module {
  /** @type {Record<string, Module>} */
  static _cache = Object.create(null);

  /** @type {Record<string, (module: Module, filename: string) => void>} */
  static _extensions = Object.assign(Object.create(null), { ".js": loadScript, ".json": loadJson });

  /** @param {Module | null} [parent] */
  constructor(id = "", parent) {
    this.id = id;
    this.path = directoryOf(id);
    /** @type {any} */
    this.exports = {};
    this.filename = id;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    this.paths = Module._nodeModulePaths(this.path);
    /** @type {Module | null | undefined} */
    this.parent = parent;
    Object.defineProperty(this, "parent", { enumerable: false });
  }

  /** @param {string} directory */
  static _nodeModulePaths(directory) {
    const paths = [];
    for (let at = directory; at !== "/"; at = directoryOf(at)) {
      if (!at.endsWith("/node_modules")) paths.push(`${at}/node_modules`);
    }
    return [...paths, "/node_modules"];
  }

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   * @param {boolean} [_isMain]
   * @param {{ paths?: string[] }} [options]
   */
  static _resolveFilename(request, parent, _isMain, options) {
    if (isReserved(request)) return request;
    const directories = options?.paths?.map((path) => require("node/path").resolve(path)) ?? [
      parent?.path ?? native.cwd(),
    ];
    for (const directory of directories) {
      const found = native.resolve(request, directory, "require");
      if (found.error === undefined) return found.path;
      if (found.error !== "not-found") throw resolutionError(found);
    }
    for (const directory of /^[./#]/.test(request) ? [] : globalPaths()) {
      const found = native.resolve(`${directory}/${request}`, "/", "require");
      if (found.error === undefined) return found.path;
    }
    throw notFound(request, parent);
  }

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   */
  static _load(request, parent) {
    const filename = Module._resolveFilename(request, parent);
    return isReserved(filename) ? loadCoreModule(filename) : loadFile(filename, parent).exports;
  }

  /** @param {string} filename */
  load(filename) {
    this.filename = filename;
    const loader = Module._extensions[filename.slice(filename.lastIndexOf("."))] ?? Module._extensions[".js"];
    loader(this, filename);
    this.loaded = true;
  }

  /** @param {string} id */
  require(id) {
    validateString(id, "id");
    if (id === "") throw errors().invalidArgValue("id", id, "must be a non-empty string");
    return Module._load(id, this);
  }

  /**
   * @param {string} source
   * @param {string} filename
   */
  _compile(source, filename) {
    const wrapper = compileWrapper(source, filename);
    const args = [this.exports, requireFor(this), this, filename, directoryOf(filename)];
    return Reflect.apply(wrapper, this.exports, args);
  }
}

/** @type {(source: string, filename: string) => Function} */
function compileWrapper(source, filename) {
  try {
    return compileFunction(provideFor(source), WRAPPER_PARAMETERS, filename);
  } catch (error) {
    // Unbalanced brackets show only in the wrapper's own end. As a script, the source fails where it is wrong.
    const [frame] = require("runtime/errors/stack").framesOf(error);
    if (frame?.line > source.split("\n").length) evalScript(source.trimEnd(), filename);
    throw error;
  }
}

/** @type {(module: Module, filename: string) => void} */
function loadScript(module, filename) {
  const source = readSource(filename);
  if (formatOf(filename, source) === "module")
    module.exports = require("node/modules/esm").requireModule(filename, requireStackOf(module.parent));
  else module._compile(source, filename);
}

/** @type {(module: Module, filename: string) => void} */
function loadJson(module, filename) {
  module.exports = parseJsonModule(readSource(filename), filename);
}

/**
 * A module is cached before it runs, so a cycle gets the exports as far as they have come.
 * @param {string} filename
 * @param {Module | null} [parent] Null for the main module.
 */
function loadFile(filename, parent) {
  const cached = Module._cache[filename];
  const module = cached ?? (Module._cache[filename] = new Module(filename, parent));
  if (parent && !parent.children.includes(module)) parent.children.push(module);
  if (cached) return cached;
  if (parent === null) process.mainModule = Object.assign(module, { id: "." });
  try {
    module.load(filename);
  } finally {
    if (!module.loaded) {
      delete Module._cache[filename];
      if (parent) parent.children = parent.children.filter((child) => child !== module);
    }
  }
  return module;
}

/** @param {Module} module */
function requireFor(module) {
  /**
   * @param {string} request
   * @param {{ paths?: string[] }} [options]
   */
  const resolve = (request, options) => {
    validateString(request, "request");
    return Module._resolveFilename(request, module, false, options);
  };
  /** @param {string} request */
  resolve.paths = (request) =>
    isReserved(request) ? null : request.startsWith(".") ? [module.path] : module.paths;
  const functions = { require: (/** @type {string} */ id) => module.require(id) };
  const members = { resolve, main: process.mainModule, extensions: Module._extensions, cache: Module._cache };
  return Object.assign(functions.require, members);
}

/** @param {Module | null} [module] */
function requireStackOf(module) {
  const filenames = [];
  for (let at = module; at; at = at.parent) filenames.push(at.filename);
  return filenames;
}

/**
 * @param {string} request
 * @param {Module | null} [parent]
 */
function notFound(request, parent) {
  const requireStack = requireStackOf(parent);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join("\n- ")}` : "";
  return Object.assign(new Error(`Cannot find module '${request}'${trail}`), {
    code: "MODULE_NOT_FOUND",
    requireStack,
  });
}

/** @param {{ error: string, message: string }} failure */
function resolutionError({ error, message }) {
  const code = error === "not-exported" ? "ERR_PACKAGE_PATH_NOT_EXPORTED" : "ERR_INVALID_PACKAGE_CONFIG";
  return errors().codedError(Error, code, message);
}

module.exports = { Module, WRAPPER_PARAMETERS, globalPaths, loadFile, requireFor, resolutionError };
