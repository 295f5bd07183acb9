// Counts what keeps the loop alive, under Node's names and in its order: requests, handles, timers.
// https://nodejs.org/api/process.html#processgetactiveresourcesinfo

const active = {
  FSReqCallback: 0,
  FSReqPromise: 0,
  GetAddrInfoReqWrap: 0,
  TCPServerWrap: 0,
  TCPSocketWrap: 0,
  Timeout: 0,
  Immediate: 0,
};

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

const getActiveResourcesInfo = () =>
  Object.entries(active).flatMap(([kind, count]) => Array(count).fill(kind));

module.exports = { active, countedRequest, getActiveResourcesInfo };
