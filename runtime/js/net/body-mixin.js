// The ways to read a Request or a Response. https://fetch.spec.whatwg.org/#body-mixin

const { decodeUtf8, parseUrlEncoded, scope } = require("runtime/native");
const { Promise, TypeError } = require("runtime/intrinsics");
const { parseJsonAsV8 } = require("runtime/built-ins/install");
const { defineMembers, failedTo } = require("runtime/webidl");
const { concatenate, utf8Decode } = require("runtime/files/bytes");

/** @typedef {import("runtime/files/bytes").Bytes} Bytes */
/** @typedef {import("runtime/net/header-list").HeaderList} HeaderList */
/** @typedef {{ body: import("runtime/net/body").Body | null, headers: HeaderList }} Message */

/** @type {(message: Message, where: string) => void} */
function requireUsableBody({ body }, where) {
  if (!body || !(body.isUsed || body.isLocked)) return;
  if (scope === "node") throw new TypeError("Body is unusable: Body has already been read");
  throw new TypeError(`${failedTo(where)}: body stream ${body.isUsed ? "already read" : "is locked"}`);
}

/** @param {HeaderList} headers */
const mimeTypeOf = (headers) => require("runtime/net/mime-type").mimeTypeOf(headers);

/** @type {(bytes: Bytes, headers: HeaderList) => object} */
function toBlob(bytes, headers) {
  return require("runtime/files/blob").createBlob(bytes, mimeTypeOf(headers)?.text ?? "");
}

/** @type {(bytes: Bytes, headers: HeaderList) => object} */
function toFormData(bytes, headers) {
  const { createFormData } = require("runtime/files/form-data");
  const type = mimeTypeOf(headers);
  if (type?.essence === "application/x-www-form-urlencoded")
    return createFormData(parseUrlEncoded(decodeUtf8(bytes)));
  if (type?.essence === "multipart/form-data" && type.parameters.boundary) {
    return createFormData(require("runtime/files/multipart").parseMultipart(bytes, type.parameters.boundary));
  }
  throw new TypeError(
    "The Content-Type is neither application/x-www-form-urlencoded nor multipart/form-data.",
  );
}

/** @type {Record<string, (bytes: Bytes, headers: HeaderList) => unknown>} */
const CONVERSIONS = {
  arrayBuffer: (bytes) => concatenate([bytes]).buffer,
  blob: toBlob,
  bytes: (bytes) => concatenate([bytes]),
  formData: toFormData,
  json: (bytes) => parseJsonAsV8(utf8Decode(bytes)),
  text: utf8Decode,
};

/**
 * @param {Function} constructor
 * @param {import("runtime/brand").Brand<any>} brand Of a `Message`.
 */
function includeBody({ name, prototype }, brand) {
  defineMembers(prototype, {
    get body() {
      return brand.of(this).body?.readableStream ?? null;
    },
    get bodyUsed() {
      return brand.of(this).body?.isUsed ?? false;
    },
  });
  for (const method in CONVERSIONS) {
    const convert = CONVERSIONS[method];
    const where = `${name}.${method}`;
    defineMembers(prototype, {
      [method]() {
        return new Promise((resolve, reject) => {
          /** @type {Message} */
          const message = brand.of(this);
          requireUsableBody(message, where);
          /** @param {Bytes} bytes */
          const settle = (bytes) => {
            try {
              resolve(convert(bytes, message.headers));
            } catch (error) {
              reject(error);
            }
          };
          if (message.body) message.body.readWhole(settle, reject);
          else settle(concatenate([]));
        });
      },
    });
  }
}

module.exports = { includeBody, requireUsableBody };
