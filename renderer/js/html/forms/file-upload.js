// The files of an `<input type="file">`. https://html.spec.whatwg.org/multipage/input.html#file-upload-state-(type=file)

const { TypeError } = require("runtime/intrinsics");
const { fileDetails } = require("runtime/files/blob");
const { createFileList, filesIn } = require("runtime/files/file-list");
const { controlState, refreshControl } = require("renderer/html/forms/control-value");
const { fireInputAndChange } = require("renderer/html/forms/user-edits");

/** @import { Node } from "renderer/native" */
/** @typedef {import("runtime/files/blob").File} File */

/** @type {{ open?: (input: Node) => void }} There is no dialog, so only a test driver can choose files. */
const chooser = {};

/** @param {Node} input */
const fileListOf = (input) => (controlState(input).files ??= createFileList([]));

/** @param {Node} input */
const selectedFiles = (input) => filesIn(controlState(input).files) ?? [];

/** @param {Node} input */
function fakePathOf(input) {
  const first = selectedFiles(input)[0];
  return first ? `C:\\fakepath\\${fileDetails(first).name}` : "";
}

/** @type {(input: Node, list: unknown) => void} */
function setFileList(input, list) {
  if (!filesIn(list)) {
    throw new TypeError(
      "Failed to set the 'files' property on 'HTMLInputElement': Failed to convert value to 'FileList'.",
    );
  }
  controlState(input).files = list;
  refreshControl(input);
}

/** @type {(input: Node, files: File[]) => void} As the user does. */
function chooseFiles(input, files) {
  setFileList(input, createFileList(files));
  fireInputAndChange(input);
}

module.exports = { chooseFiles, chooser, fakePathOf, fileListOf, selectedFiles, setFileList };
