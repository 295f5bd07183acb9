// https://w3c.github.io/FileAPI/#filelist-section

const { Brand } = require("runtime/brand");
const { defineProperty } = require("runtime/intrinsics");
const { defineInterface, illegalConstructor, requireArguments } = require("runtime/webidl");
const { SERIALIZE } = require("runtime/messaging/slots");

/** @typedef {import("runtime/files/blob").File} File */

/** @type {Brand<File[]>} */
const brand = new Brand("FileList");

class FileList {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return brand.of(this).length;
  }

  /** @param {number} index */
  item(index) {
    requireArguments(arguments.length, 1, "FileList.item");
    return brand.of(this)[index >>> 0] ?? null;
  }

  [SERIALIZE]() {
    return ["runtime/files/file-list", brand.of(this)];
  }
}
defineInterface(FileList);
defineProperty(FileList.prototype, Symbol.iterator, {
  value: Array.prototype.values,
  writable: true,
  configurable: true,
});

/**
 * A list never changes: a new selection makes a new one.
 * @type {(files: File[]) => FileList}
 */
function createFileList(files) {
  const list = brand.wrap(FileList.prototype, files);
  for (let i = 0; i < files.length; i++) defineProperty(list, i, { value: files[i], enumerable: true });
  return list;
}

/** @type {(list: unknown) => File[] | undefined} */
const filesIn = (list) => brand.find(list);

module.exports = { FileList, createFileList, deserialize: createFileList, filesIn };
