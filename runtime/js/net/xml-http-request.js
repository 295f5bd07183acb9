// https://xhr.spec.whatwg.org/#interface-xmlhttprequest

const { resolveUrl, scope, setUrlPart } = require("runtime/native");
const { exec, split, toLowerCase } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { INTERFACE, INTERNAL, defineInterface, domException, failedTo, isObject } = require("runtime/webidl");
const { requireArguments, toByteString } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { defineEventHandlers } = require("runtime/events/handlers");
const { getHeader, sortAndCombine } = require("runtime/net/header-list");
const syntax = require("runtime/net/http-syntax");
const { parseMimeType, withCharset } = require("runtime/net/mime-type");
const { setPair } = require("runtime/net/pair-list");
const { XMLHttpRequestEventTarget, XMLHttpRequestUpload } = require("runtime/net/xhr-event-target");
const { STATES, Transfer } = require("runtime/net/xhr-transfer");
const { print } = require("runtime/console/browser-messages");

const { UNSENT, OPENED, LOADING, DONE } = STATES;
const RESPONSE_TYPE = /^(?:|arraybuffer|blob|document|json|text)$/;

/** @type {(name: string, member: string, why: string) => Error} */
const refusal = (name, member, why) => domException(name, `${failedTo(`XMLHttpRequest.${member}`)}: ${why}`);

/**
 * @param {any} body
 * @param {import("runtime/net/header-list").HeaderList} headers Gets the body's type.
 */
function encodeBody(body, headers) {
  const isDocument = isObject(body) && exec(/^(?:HTML|XML)?Document$/, body[INTERFACE]);
  const document = isDocument ? require("runtime/net/xhr-document").serializeDocument(body) : undefined;
  const { bytes, type } = require("runtime/net/extract-body").extractBytes(document?.text ?? body);
  const givenType = getHeader(headers, "content-type");
  if (givenType === null) {
    if (type) setPair(headers, ["content-type", document?.type ?? type]);
  } else if (document || !isObject(body)) {
    // Text is always sent as UTF-8, whatever the page claims.
    const claimed = parseMimeType(givenType);
    if (claimed && toLowerCase(claimed.parameters.charset ?? "utf-8") !== "utf-8") {
      setPair(headers, ["content-type", withCharset(claimed, "UTF-8").text]);
    }
  }
  return bytes;
}

class XMLHttpRequest extends XMLHttpRequestEventTarget {
  #state = UNSENT;
  #method = "";
  #url = "";
  /** @type {import("runtime/net/header-list").HeaderList} */
  #headers = [];
  #isSynchronous = false;
  #timeout = 0;
  #withCredentials = false;
  #responseType = "";
  /** @type {import("runtime/net/mime-type").MimeType | undefined} */
  #overrideType;
  /** @type {XMLHttpRequestUpload | null} */
  #upload = null;
  /** @type {Transfer | null} From `send()` until the next `open()` or `abort()`. */
  #transfer = null;

  constructor() {
    super(INTERNAL);
  }

  get readyState() {
    return this.#state;
  }

  // ---- The request ----

  /** @type {(method: string, url: string, async?: boolean, username?: string, password?: string) => void} */
  open(method, url, isAsync = undefined, username = undefined, password = undefined) {
    requireArguments(arguments.length, 2, "XMLHttpRequest.open");
    const verb = toByteString(method, "XMLHttpRequest.open");
    let href = resolveUrl(`${url}`, settings.baseUrl(), settings.encoding);
    const isSynchronous = arguments.length > 2 && !isAsync;
    if (!syntax.isToken(verb)) throw refusal("SyntaxError", "open", `'${verb}' is not a valid HTTP method.`);
    if (syntax.isForbiddenMethod(verb))
      throw refusal("SecurityError", "open", `'${verb}' HTTP method is unsupported.`);
    if (href === undefined) throw refusal("SyntaxError", "open", "Invalid URL");
    if (username !== undefined && username !== null) href = setUrlPart(href, "username", `${username}`).href;
    if (password !== undefined && password !== null) href = setUrlPart(href, "password", `${password}`).href;
    if (isSynchronous && scope === "window" && (this.#timeout !== 0 || this.#responseType !== "")) {
      throw refusal(
        "InvalidAccessError",
        "open",
        "A synchronous request cannot have a timeout or a response type.",
      );
    }
    this.#transfer?.stop();
    this.#transfer = null;
    this.#method = syntax.normalizeMethod(verb);
    this.#url = href;
    this.#headers = [];
    this.#isSynchronous = isSynchronous;
    if (this.#state !== OPENED) this.#changeState(OPENED);
  }

  /** @type {(name: string, value: string) => void} */
  setRequestHeader(name, value) {
    const member = "setRequestHeader";
    requireArguments(arguments.length, 2, `XMLHttpRequest.${member}`);
    const given = toByteString(name, `XMLHttpRequest.${member}`);
    const text = syntax.trim(toByteString(value, `XMLHttpRequest.${member}`));
    this.#requireOpenedAndUnsent(member);
    if (!syntax.isToken(given))
      throw refusal("SyntaxError", member, `'${given}' is not a valid HTTP header field name.`);
    if (!syntax.isHeaderValue(text))
      throw refusal("SyntaxError", member, `'${text}' is not a valid HTTP header field value.`);
    const key = toLowerCase(given);
    if (syntax.isForbiddenRequestHeader(key, text))
      return print("error", `Refused to set unsafe header "${given}"`);
    const earlier = getHeader(this.#headers, key);
    setPair(this.#headers, [key, earlier === null ? text : `${earlier}, ${text}`]);
  }

  get timeout() {
    return this.#timeout;
  }
  set timeout(value) {
    this.#refuseIfBlockingWindow("timeout");
    this.#timeout = value >>> 0;
    this.#transfer?.setTimeout(this.#timeout);
  }

  get withCredentials() {
    return this.#withCredentials;
  }
  set withCredentials(value) {
    if (this.#state > OPENED || this.#transfer) {
      throw refusal("InvalidStateError", "withCredentials", "It can be set only before send().");
    }
    this.#withCredentials = !!value;
  }

  get upload() {
    return (this.#upload ??= new XMLHttpRequestUpload(INTERNAL));
  }

  send(body = null) {
    this.#requireOpenedAndUnsent("send");
    const method = this.#method;
    const hasBody = body !== null && method !== "GET" && method !== "HEAD";
    const transfer = new Transfer(
      {
        url: this.#url,
        method,
        headers: this.#headers,
        body: hasBody ? encodeBody(body, this.#headers) : undefined,
        credentials: this.#withCredentials ? "include" : "same-origin",
      },
      {
        target: this,
        upload: this.#upload,
        changeState: (state) => this.#changeState(state),
        overrideType: () => this.#overrideType,
      },
    );
    this.#transfer = transfer;
    if (!this.#isSynchronous) return transfer.start(() => this.#timeout);
    try {
      transfer.runSynchronously(this.#timeout);
    } catch (error) {
      this.#state = DONE;
      throw error;
    }
  }

  abort() {
    if (this.#transfer?.isActive) this.#transfer.fail("abort");
    // One of the listeners may have opened the next request.
    if (this.#state !== DONE) return;
    this.#state = UNSENT;
    this.#transfer = null;
  }

  // ---- The response ----

  get responseURL() {
    return split(this.#transfer?.response?.head.url ?? "", "#")[0];
  }
  get status() {
    return this.#transfer?.response?.head.status ?? 0;
  }
  get statusText() {
    return this.#transfer?.response?.head.statusText ?? "";
  }

  /** @param {string} name */
  getResponseHeader(name) {
    requireArguments(arguments.length, 1, "XMLHttpRequest.getResponseHeader");
    const key = toLowerCase(toByteString(name, "XMLHttpRequest.getResponseHeader"));
    return this.#transfer?.response?.header(key) ?? null;
  }

  getAllResponseHeaders() {
    const headers = sortAndCombine(this.#transfer?.response?.head.headers ?? []);
    let text = "";
    for (let i = 0; i < headers.length; i++) text += `${headers[i][0]}: ${headers[i][1]}\r\n`;
    return text;
  }

  /** @param {string} mime */
  overrideMimeType(mime) {
    requireArguments(arguments.length, 1, "XMLHttpRequest.overrideMimeType");
    this.#refuseOnceLoading("overrideMimeType");
    this.#overrideType = parseMimeType(`${mime}`) ?? parseMimeType("application/octet-stream");
  }

  get responseType() {
    return this.#responseType;
  }
  set responseType(value) {
    const type = `${value}`;
    if (!exec(RESPONSE_TYPE, type) || (type === "document" && scope !== "window")) return;
    this.#refuseOnceLoading("responseType");
    this.#refuseIfBlockingWindow("responseType");
    this.#responseType = type;
  }

  get response() {
    const type = this.#responseType;
    return type === "" || type === "text" ? this.#text() : this.#object();
  }

  get responseText() {
    this.#requireResponseType("responseText", "text");
    return this.#text();
  }

  get responseXML() {
    this.#requireResponseType("responseXML", "document");
    return this.#object();
  }

  #text() {
    return this.#state >= LOADING ? (this.#transfer?.response?.text() ?? "") : "";
  }

  #object() {
    return this.#state === DONE ? (this.#transfer?.response?.object(this.#responseType) ?? null) : null;
  }

  /** @param {number} state */
  #changeState(state) {
    this.#state = state;
    fireEvent(this, "readystatechange");
  }

  // ---- What each state forbids ----

  /** @param {string} member */
  #requireOpenedAndUnsent(member) {
    if (this.#state === OPENED && !this.#transfer) return;
    throw refusal("InvalidStateError", member, "The object's state must be OPENED.");
  }

  /** @param {string} member */
  #refuseOnceLoading(member) {
    if (this.#state >= LOADING)
      throw refusal("InvalidStateError", member, "The response is already being loaded.");
  }

  /** @param {string} member */
  #refuseIfBlockingWindow(member) {
    if (!this.#isSynchronous || scope !== "window") return;
    throw refusal(
      "InvalidAccessError",
      member,
      "It cannot be set for a synchronous request from a document.",
    );
  }

  /** @type {(member: string, type: string) => void} */
  #requireResponseType(member, type) {
    const actual = this.#responseType;
    if (actual === "" || actual === type) return;
    throw refusal("InvalidStateError", member, `'responseType' must be '' or '${type}' (was '${actual}').`);
  }
}
if (scope !== "window") delete (/** @type {any} */ (XMLHttpRequest.prototype).responseXML);
defineInterface(XMLHttpRequest, STATES);
defineEventHandlers(XMLHttpRequest.prototype, ["readystatechange"]);

module.exports = { XMLHttpRequest };
