// Forks that share their servers' sockets. The kernel decides which of them gets a connection, as with Node's
// `SCHED_NONE`. https://nodejs.org/api/cluster.html

const { Worker } = require("node/cluster/worker");
const EventEmitter = require("node/events");
const { process } = require("node/process/object");

const id = process.env.NODE_UNIQUE_ID;
const isWorker = id !== undefined && process.connected === true;

const cluster = Object.assign(new EventEmitter(), {
  SCHED_NONE: 1,
  SCHED_RR: 2,
  Worker,
  isMaster: !isWorker,
  isPrimary: !isWorker,
  isWorker,
});
if (isWorker) require("node/cluster/in-worker").becomeWorker(cluster, Number(id));
else require("node/cluster/in-primary").becomePrimary(cluster);

module.exports = cluster;
