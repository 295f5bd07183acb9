// One or two sentences for each moment.

import { h } from "inspector/dom.js";
import { formatDuration, shorten } from "inspector/format.js";
import { t } from "inspector/language.js";
import { isMicrotask } from "inspector/steps/jobs.js";
import { codeAt, sourceLine } from "inspector/trace/sites.js";
import { eventName, queueName } from "inspector/trace/words.js";

/** @import { Job } from "inspector/steps/jobs.js" */
/** @import { Moment, Story } from "inspector/steps/moments.js" */
/** @typedef {(Node | string)[]} Words */

const LONG_WAIT = 10_000;
const EFFECTS_TOLD = 2;

/** Puts `parts` in place of {0}, {1}, so that a page's text is never searched for marks. @param {string} sentence @param {string[]} parts @returns {Words} */
function quoting(sentence, ...parts) {
  return sentence.split(/\{(\d)\}/).map((piece, index) => {
    return index % 2 ? h("code", {}, shorten(parts[Number(piece)], 70)) : piece;
  });
}

/** @param {Story} story @param {Moment} moment @param {boolean} cut @returns {Words} */
export function narrate(story, moment, cut) {
  const { type, event, job, site } = moment;
  const where = moment.thread?.name.startsWith("worker") ? `${moment.thread.name} · ` : "";
  const line = site ? where + t(`Line ${site.line}: `, `第 ${site.line} 行：`) : "";
  if (type === "start")
    return [t("Nothing has run yet. Step forward with →.", "还没有开始执行。按 → 前进一步。")];
  if (type === "end") return [passing(moment.passed), ending(story, cut)];
  if (type === "returned") return [returned(story, moment)];
  if (type === "queued" && job) return quoting(t("{0} is due.", "{0} 到期了。"), job.name);
  if (!event) return [];
  if (type === "step" && moment.effects.length) return [line, ...statementWith(moment.effects)];
  if (type === "step") return [line, ...plainStatement(story, moment)];
  if (type === "schedule" && !site && job?.source === "microtask") {
    return [
      t("A promise has settled, which queues a microtask.", "一个 Promise 有了结果，于是一个微任务入队。"),
    ];
  }
  if (type === "schedule" && !site && job?.source === "tick") {
    return [
      t("Node itself queues a callback in the tick queue.", "Node 自己把一个回调放进了 nextTick 队列。"),
    ];
  }
  if (type === "console" || type === "schedule" || type === "cancel") return [line, ...effect(moment)];
  if (type === "handover" && job) return handover(event.name, job, moment);
  if (job && (type === "task" || type === "microtask")) return jobStart(job);
  if (type === "phase") return [passing(moment.passed), ...phase(event)];
  if (type === "gui") return [gui(event.name)];
  if (type === "blocked") return [line, ...blocked(event.name)];
  if (type === "ipc") return message(event);
  if (type === "picture") return [t("The screen shows the new frame.", "屏幕上出现了新的一帧。")];
  return quoting(t("The process crashed: {0}", "进程崩溃了：{0}"), eventName(event));
}

/** @param {Story} story @param {Moment} moment @returns {Words} */
function plainStatement({ events, trace, moments }, moment) {
  const { site, time, thread } = moment;
  const code = site ? codeAt(trace, site) : "";
  const next = events.find((later) => later.ts > time && later.tid === thread?.tid);
  if (next && site && /^(while|for)\b.*\);$/.test(sourceLine(trace, site).trim())) {
    const took = formatDuration(next.ts - time);
    return quoting(t(`keeps {0} busy for ${took}.`, `让 {0} 线程忙了 ${took}。`), thread?.name ?? "js");
  }
  const before = moments.findLast((earlier) => earlier.time < time && earlier.thread === thread);
  if (before?.type === "microtask" && before.job?.resumes) {
    return quoting(t("goes on after {0}", "从 {0} 之后继续"), code);
  }
  return code ? quoting(t("runs {0}", "执行 {0}"), code) : [t("runs.", "执行。")];
}

/** @param {Moment[]} effects @returns {Words} */
function statementWith(effects) {
  const more = effects.length - EFFECTS_TOLD;
  const told = effects
    .slice(0, EFFECTS_TOLD)
    .flatMap((each, index) => [index > 0 ? t(" It also ", " 还有：") : "", ...effect(each)]);
  return more > 0 ? [...told, t(` And ${more} more.`, `另有 ${more} 项。`)] : told;
}

/** @param {Moment} moment @returns {Words} */
function effect({ event, job }) {
  if (event?.name === "uncaught")
    return quoting(t("fails with {0}", "出错：{0}"), event.args.text.split("\n")[0]);
  if (!job) return quoting(t("prints {0}", "输出 {0}"), event?.args.text);
  if (event?.cat === "cancel") return quoting(t("cancels {0}.", "取消 {0}。"), job.name);
  if (job.source === "microtask") return [t("queues a microtask.", "一个微任务入队。")];
  if (job.source === "tick") return [t("queues a callback in the tick queue.", "回调进入 nextTick 队列。")];
  const isNode = job.thread.process.kind === "node";
  const sentences = {
    timer: isNode
      ? t("sets {0}. It waits for a timers phase.", "登记 {0}，等 timers 阶段来执行。")
      : t("hands {0} to the timer thread.", "把 {0} 交给定时器线程。"),
    immediate: t("queues {0} for the check phase.", "{0} 入队，等 check 阶段来执行。"),
    rendering: t("asks for {0} in the next frame.", "登记 {0}，等下一帧执行。"),
    "posted-message": t("posts {0}, which will be a task.", "发出 {0}，它将成为一个宏任务。"),
    worker: t("posts {0}, for another thread's queue.", "发出 {0}，送往另一个线程的队列。"),
    networking: t("asks for the {0}, and does not wait for it.", "发起请求，不等结果：{0}。"),
  }[job.source];
  return quoting(sentences ?? t("starts {0}, and does not wait for it.", "发起 {0}，不等它完成。"), job.name);
}

/** @param {string} name @param {Job} job @param {Moment} moment @returns {Words} */
function handover(name, job, { stacks }) {
  const queue = queueName(job.source);
  const mustWait = stacks.has(job.thread) ? t(" It must wait: js is busy.", "js 线程正忙，它只能等着。") : "";
  const sentence = {
    "timer due": t("The timer thread reports that {0} is due.", "定时器线程报告：{0} 到期了。"),
    response: t("The http thread passes on {0}.", "http 线程收到响应，转交 {0}。"),
    input: t("Input arrives from the browser process: {0}.", "浏览器进程送来用户输入：{0}。"),
    message: t("A message is on its way to another thread: {0}.", "一条消息正送往另一个线程：{0}。"),
    "pool work": t("A pool thread works on {0}.", "线程池里的一个线程开始处理 {0}。"),
    enqueue: t(
      `event-trigger puts {0} in the ${queue} queue.${mustWait}`,
      `事件触发线程把 {0} 放进宏任务队列（${queue}）。${mustWait}`,
    ),
  }[name];
  return quoting(sentence ?? "{1}: {0}", job.name, name);
}

/** @param {Job} job @returns {Words} */
function jobStart(job) {
  if (job.source === "tick")
    return [t("The oldest nextTick callback runs.", "取出最早的 nextTick 回调执行。")];
  if (isMicrotask(job)) {
    const quiet = t(" It runs none of your statements.", "它不执行你写的语句。");
    return [
      t("The oldest microtask runs.", "取出最早的微任务执行。"),
      job.code === undefined && !job.resumes ? quiet : "",
    ];
  }
  if (job.source === "main")
    return [t("The main script starts, before the loop.", "主脚本开始执行，事件循环还没启动。")];
  if (job.source === "parser") {
    return [
      t("A task starts: it loads the page and runs the script.", "一个宏任务开始：加载页面，执行脚本。"),
    ];
  }
  if (job.source === "rendering") {
    return [t("A frame is due: a rendering update begins.", "该出下一帧了，开始更新渲染。")];
  }
  const wait = formatDuration(job.start - job.queued);
  const waited = job.start - job.queued > LONG_WAIT ? t(` It waited ${wait}.`, `它排队等了 ${wait}。`) : "";
  if (job.thread.process.kind === "node") {
    return quoting(
      t("The phase runs its next callback: {0}.", "执行本阶段的下一个回调：{0}。") + waited,
      job.name,
    );
  }
  const sentence =
    job.thread.name === "js"
      ? t("The event loop takes the next task: {0}.", "事件循环取出下一个宏任务：{0}。")
      : t("The event loop of {1} takes its next task: {0}.", "{1} 的事件循环取出下一个宏任务：{0}。");
  return quoting(sentence + waited, job.name, job.thread.name);
}

/** @param {Story} story @param {Moment} moment */
function returned(story, { time, thread }) {
  const toCome = story.jobs.filter((job) => job.thread === thread && time < job.start);
  const next = toCome.reduce((first, job) => (job.start < first.start ? job : first), toCome[0]);
  if (!toCome.some((job) => isMicrotask(job) && job.queued <= time)) {
    return t("The call stack is empty, and no microtask is waiting.", "调用栈空了，也没有微任务在排队。");
  }
  if (!isMicrotask(next)) {
    return t("The call stack is empty, but the microtasks must wait.", "调用栈空了，但微任务还得等着。");
  }
  return next.source === "tick"
    ? t("The call stack is empty, so it is the tick queue's turn.", "调用栈空了，先轮到 nextTick 队列。")
    : t("The call stack is empty, so it is the microtasks' turn.", "调用栈空了，轮到微任务。");
}

/** @param {string[]} phases */
function passing(phases) {
  if (phases.length === 0) return "";
  const names = [...new Set(phases)];
  return t(`Nothing of yours in ${names.join(", ")}. `, `${names.join("、")} 阶段没有你的回调。`);
}

/** @param {TraceEvent} event @returns {Words} */
function phase({ name, args }) {
  const entering = quoting(t("The loop enters {0}.", "事件循环进入 {0} 阶段。"), name);
  if (name !== "poll" || args.timeout === 0) return entering;
  const wait =
    args.timeout < 0
      ? t(" It waits for I/O, for as long as that takes.", "它在这里等待 I/O，不限时间。")
      : t(` It waits for I/O, at most ${args.timeout} ms.`, `它在这里等待 I/O，最多 ${args.timeout} 毫秒。`);
  return [...entering, wait];
}

/** @param {string} name */
function gui(name) {
  const sentence = {
    parse: t(
      "gui parses HTML into the DOM, and pauses at each script.",
      "gui 线程把 HTML 解析成 DOM，遇到脚本就暂停。",
    ),
    style: t("gui has the DOM, and computes styles.", "gui 线程拿到 DOM，计算样式。"),
    layout: t("gui works out sizes and positions: a reflow.", "gui 线程计算大小和位置：回流。"),
    paint: t("gui paints: a repaint.", "gui 线程绘制：重绘。"),
  }[name];
  return sentence ?? name;
}

/** @param {string} name @returns {Words} */
function blocked(name) {
  if (!name.startsWith("forced")) return quoting(t("js waits for {0}.", "js 线程在等待 {0}。"), name);
  const what = name === "forced layout" ? t("layout", "回流") : t("style", "样式计算");
  return [
    t(
      `a forced ${what}. js hands the DOM to gui and waits.`,
      `强制${what}。js 线程把 DOM 交给 gui 线程，然后等待。`,
    ),
  ];
}

/** @param {TraceEvent} event @returns {Words} */
function message({ name, args }) {
  const sentence =
    args.direction === "send"
      ? t("{0} goes to the browser process.", "{0} 消息发往浏览器进程。")
      : t("{0} arrives from the browser process.", "浏览器进程发来 {0} 消息。");
  return quoting(sentence, name);
}

/** @param {Story} story @param {boolean} cut */
function ending(story, cut) {
  const unfinished = story.jobs.some((job) => job.end === Infinity && job.cancelled === Infinity);
  if (cut || unfinished) return t("The recording ends here.", "录制到此结束。");
  return story.process.kind === "node"
    ? t("Nothing is left to wait for, so Node exits.", "没有什么可等的了，Node 退出。")
    : t("Every queue is empty. The event loop waits.", "所有队列都空了，事件循环进入等待。");
}
