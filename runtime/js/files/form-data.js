// https://xhr.spec.whatwg.org/#interface-formdata

const { scope } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { TypeError } = require("runtime/intrinsics");
const { defineInterface, failedTo, requireArguments, toUSVString } = require("runtime/webidl");
const { definePairIterable } = require("runtime/pair-iterable");
const { blobBytes, blobType, createFile, fileDetails, isBlob, isFile } = require("runtime/files/blob");
const { removePairs, setPair } = require("runtime/net/pair-list");

/** @typedef {[name: string, value: string | import("runtime/files/blob").File]} Entry */

/** @type {Brand<Entry[]>} */
const brand = new Brand("FormData");

/** Forms exist only in a window, and `runtime` depends on nothing there. */
const ENTRY_LIST_MODULE = "renderer/html/forms/entry-list";

/**
 * https://html.spec.whatwg.org/#create-an-entry
 * @type {(args: IArguments, where: string) => Entry}
 */
function createEntry(args, where) {
  requireArguments(args.length, 2, where);
  const name = toUSVString(args[0]);
  const value = args[1];
  if (!isBlob(value)) {
    if (args.length > 2) throw new TypeError(`${failedTo(where)}: parameter 2 is not of type 'Blob'.`);
    return [name, toUSVString(value)];
  }
  if (args[2] === undefined && isFile(value)) return [name, value];
  const fileName = args[2] === undefined ? "blob" : toUSVString(args[2]);
  const lastModified = isFile(value) ? fileDetails(value).lastModified : undefined;
  return [name, createFile(blobBytes(value), fileName, blobType(value), lastModified)];
}

/** @type {(formData: unknown, args: IArguments, where: string) => Entry[1][]} */
function valuesNamed(formData, args, where) {
  const entries = brand.of(formData);
  requireArguments(args.length, 1, where);
  const name = toUSVString(args[0]);
  const values = [];
  for (let i = 0; i < entries.length; i++) if (entries[i][0] === name) values[values.length] = entries[i][1];
  return values;
}

class FormData {
  constructor(form = undefined, submitter = null) {
    if (form !== undefined && scope !== "window") {
      throw new TypeError(`${failedTo("FormData")}: parameter 1 is not of type 'HTMLFormElement'.`);
    }
    brand.attach(
      this,
      form === undefined ? [] : require(ENTRY_LIST_MODULE).constructEntryList(form, submitter),
    );
  }

  /** @type {(name: string, value: unknown, fileName?: string) => void} */
  append(_name, _value) {
    const entries = brand.of(this);
    const entry = createEntry(arguments, "FormData.append");
    entries[entries.length] = entry;
  }

  /** @param {string} name */
  delete(name) {
    requireArguments(arguments.length, 1, "FormData.delete");
    removePairs(brand.of(this), toUSVString(name));
  }

  /** @param {string} _name */
  get(_name) {
    return valuesNamed(this, arguments, "FormData.get")[0] ?? null;
  }

  /** @param {string} _name */
  getAll(_name) {
    return valuesNamed(this, arguments, "FormData.getAll");
  }

  /** @param {string} _name */
  has(_name) {
    return valuesNamed(this, arguments, "FormData.has").length > 0;
  }

  /** @type {(name: string, value: unknown, fileName?: string) => void} */
  set(_name, _value) {
    setPair(brand.of(this), createEntry(arguments, "FormData.set"));
  }
}
defineInterface(FormData);
definePairIterable(FormData, (formData) => brand.of(formData));

module.exports = {
  FormData,
  /** It shares the list, so the caller sees what a page changes. @param {Entry[]} entries */
  createFormData: (entries) => brand.wrap(FormData.prototype, entries),
  /** Undefined for anything but a FormData. @param {unknown} value */
  entriesOf: (value) => brand.find(value),
};
