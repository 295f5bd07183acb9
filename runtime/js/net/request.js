// https://fetch.spec.whatwg.org/#request-class

const { defineInterface, requireArguments } = require("runtime/webidl");
const { includeBody, requireUsableBody } = require("runtime/net/body-mixin");
const { wrapHeaders } = require("runtime/net/headers");
const { copyRequest, createRequest, follow, guardOf, requests } = require("runtime/net/request-record");

class Request {
  /** @param {unknown} input */
  constructor(input, init = undefined) {
    requireArguments(arguments.length, 1, "Request");
    requests.attach(this, createRequest(input, init, "Request"));
  }

  get method() {
    return requests.of(this).method;
  }
  get url() {
    return requests.of(this).url;
  }
  get headers() {
    const request = requests.of(this);
    return (request.headersObject ??= wrapHeaders(request.headers, guardOf(request)));
  }
  /** Only a service worker ever sees a request that has one. */
  get destination() {
    requests.of(this);
    return "";
  }
  get referrer() {
    return requests.of(this).referrer;
  }
  get referrerPolicy() {
    return requests.of(this).referrerPolicy;
  }
  get mode() {
    return requests.of(this).mode;
  }
  get credentials() {
    return requests.of(this).credentials;
  }
  get cache() {
    return requests.of(this).cache;
  }
  get redirect() {
    return requests.of(this).redirect;
  }
  get keepalive() {
    return requests.of(this).keepalive;
  }
  get signal() {
    return (requests.of(this).signal ??= require("runtime/abort").createSignal());
  }
  get duplex() {
    requests.of(this);
    return "half";
  }

  /** @returns {Request} */
  clone() {
    const request = requests.of(this);
    requireUsableBody(request, "Request.clone");
    const copy = copyRequest(request);
    copy.body = request.body && request.body.clone();
    copy.signal = follow(request.signal);
    return requests.wrap(Request.prototype, copy);
  }
}
includeBody(Request, requests);

module.exports = { Request: defineInterface(Request) };
