// What a drag or the clipboard carries. https://html.spec.whatwg.org/multipage/dnd.html#the-datatransfer-interface

const { queueTask, runCallback } = require("runtime/native");
const { Brand } = require("runtime/brand");
const { TypeError, freeze } = require("runtime/intrinsics");
const { defineInterface, domException, failedTo, illegalConstructor } = require("runtime/webidl");
const { requireArguments, toCallback } = require("runtime/webidl");
const { blobType, isFile } = require("runtime/files/blob");
const { createFileList } = require("runtime/files/file-list");
const { createIndexedObject, makeIterable } = require("renderer/dom/indexed-object");
const { filter, find, includes, map } = require("renderer/dom/infra");
const { asciiLowercase } = require("renderer/dom/names");
const { push } = require("renderer/html/lists");

/** @typedef {import("runtime/files/blob").File} File */
/** @typedef {{ mimeType: string, data: string | File }} Entry */

/**
 * @typedef {object} Store
 * @property {Entry[]} entries
 * @property {"read/write" | "read-only" | "protected"} mode A protected one shows its types, but no data.
 * @property {string} effectAllowed
 * @property {string} [dropEffect] Undefined until a listener chooses one.
 * @property {object} [items]
 */

const DROP_EFFECTS = ["none", "copy", "link", "move"];
const ALLOWED_EFFECTS = [...DROP_EFFECTS, "copyLink", "copyMove", "linkMove", "all", "uninitialized"];

/** @type {Brand<Store>} */
const transfers = new Brand("DataTransfer");
/** @type {Brand<Store>} */
const lists = new Brand("DataTransferItemList");
/** @type {Brand<{ store: Store, entry: Entry }>} */
const items = new Brand("DataTransferItem");

/** @param {Entry} entry */
const isText = (entry) => typeof entry.data === "string";

/** @type {(entries: Entry[], type: string) => string | undefined} */
const textOfType = (entries, type) =>
  /** @type {string | undefined} */ (
    find(entries, (entry) => isText(entry) && entry.mimeType === type)?.data
  );

/** @param {unknown} format */
function typeFor(format) {
  const type = asciiLowercase(`${format}`).trim();
  return type === "text" ? "text/plain" : type === "url" ? "text/uri-list" : type;
}

/** @type {(store: Store, isUnwanted: (entry: Entry) => boolean) => void} */
function discard(store, isUnwanted) {
  if (store.mode === "read/write") store.entries = filter(store.entries, (entry) => !isUnwanted(entry));
}

class DataTransferItem {
  constructor() {
    throw illegalConstructor();
  }

  get kind() {
    return isText(items.of(this).entry) ? "string" : "file";
  }

  get type() {
    return items.of(this).entry.mimeType;
  }

  /** @param {unknown} callback */
  getAsString(callback) {
    const { store, entry } = items.of(this);
    if (callback === null || store.mode === "protected" || !isText(entry)) return;
    const receive = toCallback(callback, "DataTransferItem.getAsString");
    queueTask("user-interaction", "data-transfer-item", () => runCallback(receive, undefined, entry.data));
  }

  getAsFile() {
    const { store, entry } = items.of(this);
    return store.mode === "protected" || isText(entry) ? null : entry.data;
  }
}

/** @type {(store: Store, entry: Entry) => DataTransferItem} */
const itemFor = (store, entry) => items.wrap(DataTransferItem.prototype, { store, entry });

class DataTransferItemList {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return lists.of(this).entries.length;
  }

  /** @type {(data: unknown, type?: unknown) => DataTransferItem | null} */
  add(data, type = undefined) {
    const [store, where] = [lists.of(this), "DataTransferItemList.add"];
    /** @type {Entry} */
    let entry;
    if (arguments.length > 1) entry = { data: `${data}`, mimeType: asciiLowercase(`${type}`) };
    else if (isFile(data)) entry = { data, mimeType: blobType(data) };
    else throw new TypeError(`${failedTo(where)}: parameter 1 is not of type 'File'.`);
    if (store.mode !== "read/write") return null;
    if (isText(entry) && textOfType(store.entries, entry.mimeType) !== undefined) {
      const problem = `An item already exists for type '${entry.mimeType}'.`;
      throw domException("NotSupportedError", `${failedTo(where)}: ${problem}`);
    }
    push(store.entries, entry);
    return itemFor(store, entry);
  }

  /** @param {number} index */
  remove(index) {
    const store = lists.of(this);
    if (store.mode !== "read/write") throw domException("InvalidStateError", "The list is not writable.");
    discard(store, (entry) => entry === store.entries[index >>> 0]);
  }

  clear() {
    discard(lists.of(this), () => true);
  }
}
makeIterable(DataTransferItemList);

class DataTransfer {
  constructor() {
    transfers.attach(this, { entries: [], mode: "read/write", effectAllowed: "none" });
  }

  get dropEffect() {
    return transfers.of(this).dropEffect ?? "none";
  }
  set dropEffect(value) {
    if (includes(DROP_EFFECTS, `${value}`)) transfers.of(this).dropEffect = `${value}`;
  }

  get effectAllowed() {
    return transfers.of(this).effectAllowed;
  }
  set effectAllowed(value) {
    const store = transfers.of(this);
    if (store.mode === "read/write" && includes(ALLOWED_EFFECTS, `${value}`))
      store.effectAllowed = `${value}`;
  }

  get items() {
    const store = transfers.of(this);
    if (store.items) return store.items;
    const source = { items: () => map(store.entries, (entry) => itemFor(store, entry)) };
    const list = createIndexedObject(DataTransferItemList.prototype, source);
    lists.attach(list, store);
    return (store.items = list);
  }

  get types() {
    const { entries } = transfers.of(this);
    const types = map(filter(entries, isText), (entry) => entry.mimeType);
    return freeze(types.length < entries.length ? [...types, "Files"] : types);
  }

  get files() {
    const { entries, mode } = transfers.of(this);
    const shown = filter(entries, (entry) => mode !== "protected" && !isText(entry));
    return createFileList(map(shown, (entry) => /** @type {File} */ (entry.data)));
  }

  /** @param {string} format */
  getData(format) {
    requireArguments(arguments.length, 1, "DataTransfer.getData");
    const { entries, mode } = transfers.of(this);
    const text = mode === "protected" ? "" : (textOfType(entries, typeFor(format)) ?? "");
    return asciiLowercase(`${format}`) === "url" ? (/^[^#\r\n].*/m.exec(text)?.[0] ?? "") : text;
  }

  /** @type {(format: string, data: string) => void} */
  setData(format, data) {
    requireArguments(arguments.length, 2, "DataTransfer.setData");
    const [store, added] = [transfers.of(this), { mimeType: typeFor(format), data: `${data}` }];
    discard(store, (entry) => isText(entry) && entry.mimeType === added.mimeType);
    if (store.mode === "read/write") push(store.entries, added);
  }

  clearData(format = undefined) {
    const type = format === undefined ? undefined : typeFor(format);
    discard(transfers.of(this), (entry) => isText(entry) && (type === undefined || entry.mimeType === type));
  }

  /** The image follows the pointer on the screen, outside any page. There is no screen to draw it on. */
  setDragImage() {
    requireArguments(arguments.length, 3, "DataTransfer.setDragImage");
  }
}

/** @param {Store} store */
const createDataTransfer = (store) => transfers.wrap(DataTransfer.prototype, store);

module.exports = {
  DataTransfer: defineInterface(DataTransfer),
  DataTransferItem: defineInterface(DataTransferItem),
  DataTransferItemList: defineInterface(DataTransferItemList),
  createDataTransfer,
  isText,
  textOfType,
};
