// Text, Comment and the other CharacterData nodes. https://dom.spec.whatwg.org/#interface-characterdata

const native = require("renderer/native");
const { INTERNAL, defineInterface, requireArguments } = require("runtime/webidl");
const { notConstructible } = require("renderer/dom/errors");
const { slice } = require("renderer/dom/infra");
const { includeChildNode } = require("renderer/dom/mixins");
const { Node, defineNodeInterface } = require("renderer/dom/node");
const { CDATA_SECTION, COMMENT, PROCESSING_INSTRUCTION, TEXT } = require("renderer/dom/node-types");
const { dataAround, replaceData, setData, splitText } = require("renderer/dom/text-mutation");
const { isText, nextSibling, previousSibling } = require("renderer/dom/traversal");

class CharacterData extends Node {
  get data() {
    return native.data(this);
  }

  set data(value) {
    setData(this, value === null ? "" : `${value}`);
  }

  get length() {
    return native.data(this).length;
  }

  /**
   * @param {number} offset
   * @param {number} count
   */
  substringData(offset, count) {
    const where = "CharacterData.substringData";
    requireArguments(arguments.length, 2, where);
    const start = offset >>> 0;
    return slice(dataAround(this, start, where), start, start + (count >>> 0));
  }

  /** @param {unknown} data */
  appendData(data) {
    requireArguments(arguments.length, 1, "CharacterData.appendData");
    replaceData(this, native.data(this).length, 0, `${data}`);
  }

  /**
   * @param {number} offset
   * @param {unknown} data
   */
  insertData(offset, data) {
    requireArguments(arguments.length, 2, "CharacterData.insertData");
    replaceData(this, offset >>> 0, 0, `${data}`, "CharacterData.insertData");
  }

  /**
   * @param {number} offset
   * @param {number} count
   */
  deleteData(offset, count) {
    requireArguments(arguments.length, 2, "CharacterData.deleteData");
    replaceData(this, offset >>> 0, count >>> 0, "", "CharacterData.deleteData");
  }

  /**
   * @param {number} offset
   * @param {number} count
   * @param {unknown} data
   */
  replaceData(offset, count, data) {
    requireArguments(arguments.length, 3, "CharacterData.replaceData");
    replaceData(this, offset >>> 0, count >>> 0, `${data}`);
  }
}
defineInterface(CharacterData);
includeChildNode(CharacterData);

class Text extends CharacterData {
  constructor(data = "") {
    if (new.target === CDATASection) throw notConstructible("CDATASection");
    super(INTERNAL, native.createCharacterData(native.mainDocument(), TEXT, `${data}`));
  }

  /** @param {number} offset */
  splitText(offset) {
    requireArguments(arguments.length, 1, "Text.splitText");
    return splitText(this, offset >>> 0);
  }

  /** @returns {any} */
  get assignedSlot() {
    return require("renderer/shadow/retarget").openAssignedSlot(this);
  }

  get wholeText() {
    let text = native.data(this);
    for (let node = previousSibling(this); isText(node); node = previousSibling(node))
      text = native.data(node) + text;
    for (let node = nextSibling(this); isText(node); node = nextSibling(node)) text += native.data(node);
    return text;
  }
}
defineNodeInterface(Text, TEXT);

class CDATASection extends Text {}
defineNodeInterface(CDATASection, CDATA_SECTION);

class Comment extends CharacterData {
  constructor(data = "") {
    super(INTERNAL, native.createCharacterData(native.mainDocument(), COMMENT, `${data}`));
  }
}
defineNodeInterface(Comment, COMMENT);

class ProcessingInstruction extends CharacterData {
  get target() {
    return native.localName(this);
  }
}
defineNodeInterface(ProcessingInstruction, PROCESSING_INSTRUCTION);

module.exports = { CDATASection, CharacterData, Comment, ProcessingInstruction, Text };
