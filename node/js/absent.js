// What Node has and tabscope lacks says so by name, where the engine would say "not a function".

/**
 * The user is told even if the script catches the error.
 * @param {string} name
 */
function notImplemented(name, afterword = "", api = name) {
  require("runtime/native").noteAbsent(api);
  const message = `${name} is not implemented in tabscope${afterword}`;
  return require("node/errors").codedError(Error, "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", message);
}

/**
 * Makes each of `names` throw when it is called or constructed. They are not enumerable.
 * @param {object} object
 * @param {string} objectName
 * @param {string[]} names
 */
function markAbsent(object, objectName, names) {
  for (const name of names) {
    Object.defineProperty(object, name, {
      configurable: true,
      writable: true,
      value: function () {
        throw notImplemented(`${objectName}.${name}`);
      },
    });
  }
}

exports.markAbsent = markAbsent;
exports.notImplemented = notImplemented;
