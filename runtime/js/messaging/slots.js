module.exports = {
  /**
   * The method of a serializable platform object. It returns `[path, head]`: `head` is an array
   * that is cloned, and the receiver calls `require(path).deserialize(head)` if
   * `runtime/messaging/serialize` lists the path.
   * @type {any}
   */
  SERIALIZE: require("runtime/native").privateSymbol("serialization steps"),
};
