// Names for the things in a trace, in the words that learners know.

import { t } from "inspector/language.js";
import { roleOf } from "inspector/trace/trace.js";

/** @import { Process } from "inspector/trace/trace.js" */

/** @param {Record<string, [english: string, chinese: string]>} table @param {string} key */
function lookUp(table, key) {
  return Object.hasOwn(table, key) ? t(...table[key]) : key;
}

/** @param {Pick<Process, "kind" | "tab">} process */
export function processName({ kind, tab }) {
  if (kind === "browser") return t("Browser process", "浏览器进程");
  if (kind === "node") return tab ? `Node ${tab}` : "Node";
  return tab ? t(`Tab ${tab}`, `标签页 ${tab}`) : t("Renderer", "渲染进程");
}

/** @param {string} threadName */
export function threadJob(threadName) {
  return lookUp(
    {
      browser: ["manages tabs and network", "管理标签页和网络"],
      ipc: ["carries messages", "收发进程间消息"],
      http: ["follows requests", "跟踪网络请求"],
      timer: ["keeps deadlines", "定时器计时"],
      pool: ["does slow work", "线程池"],
      "event-trigger": ["queues tasks", "把任务放进队列"],
      js: ["runs your code", "执行代码"],
      gui: ["parses and draws", "解析与绘制"],
      worker: ["runs a worker", "执行 Worker"],
    },
    roleOf(threadName),
  );
}

/** @param {string} source */
export function queueName(source) {
  return lookUp(
    {
      timer: ["timers", "定时器"],
      networking: ["network", "网络"],
      "posted-message": ["messages", "消息"],
      "dom-manipulation": ["DOM events", "DOM 事件"],
      "user-interaction": ["input", "用户交互"],
      navigation: ["navigation", "导航"],
      parser: ["parser", "解析"],
      rendering: ["rendering", "渲染"],
      idle: ["idle", "空闲回调"],
      "file-reading": ["files", "读文件"],
      websocket: ["WebSocket", "WebSocket"],
      worker: ["worker", "Worker"],
      command: ["commands", "命令"],
      main: ["main script", "主脚本"],
      immediate: ["check", "check"],
      io: ["poll", "poll"],
    },
    source,
  );
}

/** @param {string} category */
export function categoryName(category) {
  return lookUp(
    {
      task: ["Task", "宏任务"],
      microtask: ["Microtask", "微任务"],
      ipc: ["Message", "进程间消息"],
      handover: ["Hand-over", "线程间交接"],
      gui: ["Rendering", "渲染"],
      blocked: ["Waiting", "等待"],
      phase: ["Phase", "阶段"],
      schedule: ["Scheduled", "登记"],
      cancel: ["Cancelled", "取消"],
      console: ["Console", "控制台"],
      process: ["Process", "进程"],
      crash: ["Crash", "崩溃"],
      step: ["Statement", "语句"],
      picture: ["Picture", "画面"],
    },
    category,
  );
}

/** @param {string} state */
export function stateName(state) {
  return lookUp(
    {
      running: ["running", "运行中"],
      unresponsive: ["unresponsive", "无响应"],
      crashed: ["crashed", "已崩溃"],
      stopped: ["stopped", "已暂停"],
      exited: ["exited", "已退出"],
    },
    state,
  );
}

/** A short label. @param {TraceEvent} event @returns {string} */
export function eventName({ cat, name, args }) {
  if (cat === "console") return args.text ?? "";
  if (cat === "crash") return args.reason ?? name;
  if (cat === "step") return args.stack?.[0]?.name || name;
  if (cat === "phase" || cat === "ipc") return name;
  return lookUp(
    {
      microtask: ["microtask", "微任务"],
      parse: ["parse", "解析"],
      style: ["style", "样式计算"],
      layout: ["layout", "布局（回流）"],
      paint: ["paint", "绘制（重绘）"],
      "forced layout": ["forced layout", "强制回流"],
      "forced style": ["forced style", "强制样式计算"],
      frame: ["frame", "渲染一帧"],
      "timer due": ["timer due", "定时器到期"],
      response: ["response", "响应"],
      input: ["input", "输入"],
      message: ["message", "消息"],
      "pool work": ["pool work", "线程池任务"],
      enqueue: ["enqueue", "入队"],
    },
    name,
  );
}

/** Every command travels as `Command`, and which one it is says more. @param {TraceEvent} message */
export function messageName({ name, args }) {
  return (name === "Command" && /[A-Z]\w+/.exec(args.summary ?? "")?.[0]) || name;
}
