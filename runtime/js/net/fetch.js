// The page's end of a fetch. Redirects, cookies and CORS are the browser process's, and the response
// comes back as one task for its head and more for its body.
// https://fetch.spec.whatwg.org/#fetch-method

const native = require("runtime/native");
const { Promise } = require("runtime/intrinsics");
const { requireArguments } = require("runtime/webidl");
const { Body } = require("runtime/net/body");
const { Download } = require("runtime/net/download");
const { networkError } = require("runtime/net/failure");
const { createRequest } = require("runtime/net/request-record");
const { isNullBodyStatus, responseFromNetwork } = require("runtime/net/response");

const WHERE = native.scope === "window" ? "Window.fetch" : "WorkerGlobalScope.fetch";

/**
 * @param {import("runtime/net/request-record").RequestRecord} request
 * @param {(response: object) => void} resolve
 * @param {(reason: unknown) => void} reject
 */
function startFetch(request, resolve, reject) {
  const { url, method, headers, body, mode, credentials, redirect, signal } = request;
  /** @type {number | undefined} */
  let id;
  /** @type {Download | undefined} */
  let download;
  /** @type {(() => void) | undefined} */
  let forgetSignal;
  let aborted = false;

  /** @param {unknown} reason */
  function fail(reason) {
    forgetSignal?.();
    reject(reason);
  }

  /** @param {import("runtime/files/bytes").Bytes} [bytes] */
  function send(bytes) {
    if (!aborted)
      id = native.request({ url, method, headers, body: bytes, mode, credentials, redirect }, receiveHead);
  }

  /** @param {native.ResponseHead | native.Failure} head */
  function receiveHead(head) {
    if (head.error !== undefined) return fail(networkError("head", url, head.error));
    if (head.status === 0 || method === "HEAD" || isNullBodyStatus(head.status)) {
      native.abortRequest(/** @type {number} */ (id));
      forgetSignal?.();
    } else {
      download = new Download(/** @type {number} */ (id), url, forgetSignal);
    }
    resolve(responseFromNetwork(head, download ? new Body(download) : null));
  }

  if (signal) {
    const { abortReason, addAbortAlgorithm, isAborted } = require("runtime/abort");
    const abort = () => {
      const reason = abortReason(signal);
      aborted = true;
      reject(reason);
      body?.cancel(reason);
      if (download) download.abort(reason);
      else if (id !== undefined) native.abortRequest(id);
    };
    if (isAborted(signal)) return abort();
    forgetSignal = addAbortAlgorithm(signal, abort);
  }

  // A stream is read to its end before anything is sent.
  const bytes = body?.takeBytes();
  if (body && !bytes) body.readWhole(send, fail);
  else send(bytes);
}

// A member, so that it is not a constructor.
module.exports = {
  /** @param {unknown} input */
  fetch(input, init = undefined) {
    const given = arguments.length;
    return new Promise((resolve, reject) => {
      requireArguments(given, 1, WHERE);
      startFetch(createRequest(input, init, WHERE), resolve, reject);
    });
  },
};
