// Counts what keeps the loop alive, under Node's names and in its order: requests, handles, timers.
// https://nodejs.org/api/process.html#processgetactiveresourcesinfo

const active = {
  FSReqCallback: 0,
  FSReqPromise: 0,
  GetAddrInfoReqWrap: 0,
  FSEventWrap: 0,
  StatWatcher: 0,
  PipeWrap: 0,
  ProcessWrap: 0,
  TCPServerWrap: 0,
  TCPSocketWrap: 0,
  Timeout: 0,
  Immediate: 0,
};

/** The open and referenced sockets, servers and watchers, for `process._getActiveHandles`. */
const activeHandles = new Set();

/** @typedef {keyof typeof active} Kind */

/**
 * Counts a request from now until its callback has returned.
 * @template Outcome
 * @param {Kind} kind
 * @param {(outcome: Outcome) => void} callback
 * @returns {(outcome: Outcome) => void}
 */
function countedRequest(kind, callback) {
  active[kind]++;
  return (outcome) => {
    try {
      callback(outcome);
    } finally {
      active[kind]--;
    }
  };
}

/** Keeps the loop alive for a handle that the loop itself does not count, while the handle is open and referenced. */
class Reference {
  #kind;
  #owner;
  #isSet = false;
  #isReleased = false;

  /** @param {Kind} kind @param {object} owner @param {boolean} isSet */
  constructor(kind, owner, isSet) {
    this.#kind = kind;
    this.#owner = owner;
    this.set(Boolean(isSet));
  }

  /** @param {boolean} isSet */
  set(isSet) {
    if (this.#isReleased || isSet === this.#isSet) return;
    this.#isSet = isSet;
    active[this.#kind] += isSet ? 1 : -1;
    activeHandles[isSet ? "add" : "delete"](this.#owner);
    require("node/native").keepAlive(isSet ? 1 : -1);
  }

  release() {
    this.set(false);
    this.#isReleased = true;
  }
}

const getActiveResourcesInfo = () =>
  Object.entries(active).flatMap(([kind, count]) => Array(count).fill(kind));

module.exports = { Reference, active, activeHandles, countedRequest, getActiveResourcesInfo };
