// https://xhr.spec.whatwg.org/#xmlhttprequesteventtarget

const { defineInterface, requireInternal } = require("runtime/webidl");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");

const PROGRESS_TYPES = ["loadstart", "progress", "abort", "error", "load", "timeout", "loadend"];

class XMLHttpRequestEventTarget extends EventTarget {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }
}
defineInterface(XMLHttpRequestEventTarget);
defineEventHandlers(XMLHttpRequestEventTarget.prototype, PROGRESS_TYPES);

class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}
defineInterface(XMLHttpRequestUpload);

module.exports = { XMLHttpRequestEventTarget, XMLHttpRequestUpload };
