import { boot } from "inspector/boot.js";
import { fill, h } from "inspector/dom.js";
import { t } from "inspector/language.js";
import { LiveMap } from "inspector/processes/live-map.js";
import { live } from "inspector/processes/live.js";
import { Replay } from "inspector/processes/replay.js";
import { recall, remember } from "inspector/preferences.js";
import { Run, session } from "inspector/session.js";
import { bisect } from "inspector/trace/trace.js";
import { button, icon, notice, placeholder, prose, toggle } from "inspector/widgets/controls.js";
import { noRunYet } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";
import { Transport } from "inspector/widgets/transport.js";

const SAMPLES = ["about:ticker", "about:fetch", "about:worker"];
const REWIND_STOPS = 20;

/** @type {View} */
export function processesView(signal) {
  const slot = new Slot(signal, h("div", "view"));
  if (boot.mode === "live") watch(slot);
  else if (session.run) replay(slot, session.run);
  else fill(slot.element, noRunYet());
  return slot.element;
}

/** @param {Slot} slot */
function watch(slot) {
  session.prefersLive = true;
  const problem = h("div", "contents");
  const how = t(
    "Each tab is a real process. Open two, hang one, and watch the other go on.",
    "每个标签页都是一个真实的进程。打开两个，让其中一个卡死，看看另一个是否照常运行。",
  );
  const openSamples = async () => {
    for (const sample of SAMPLES) await tabs.run(`open ${sample}`);
  };
  const start = button(t("Open three sample tabs", "打开三个示例标签页"), openSamples, { class: "primary" });
  const empty = placeholder(t("No tabs yet", "还没有标签页"), h("p", {}, how), start);
  empty.hidden = true;
  const tabs = new LiveMap(
    (error) =>
      fill(problem, error && notice("error", h("span", {}, live.state === "closed" ? prose(error) : error))),
    (count) => (empty.hidden = count > 0),
    slot.renew(),
  );
  tabs.map.element.append(empty);

  const hint = t("A URL, or the path of a page or script", "网址，或页面、脚本的路径");
  const target = h("input", {
    name: "target",
    placeholder: hint,
    "aria-label": hint,
    required: true,
    spellcheck: "false",
  });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const typed = target.value;
    const reply = await tabs.run(`open ${typed.trim()}`);
    if (reply.ok && target.value === typed) target.value = "";
  };
  const pause = () => {
    replay(slot, new Run(live.snapshot()), () => watch(slot));
    document.querySelector("main")?.focus({ preventScroll: true });
  };
  const bar = h(
    "div",
    "bar",
    h("form", { class: "bar address", onsubmit }, target, h("button", "primary", t("Open", "打开"))),
    SAMPLES.map((sample) =>
      button(h("code", {}, sample), () => tabs.run(`open ${sample}`), { class: "quiet" }),
    ),
    h("span", "spacer"),
    button([icon("pause"), t("Pause and replay", "暂停并慢放")], pause, { class: "pause" }),
  );
  fill(slot.element, bar, problem, tabs.map.element);
}

/** @param {Slot} slot @param {Run} run @param {() => void} [resume] Back to the live map. */
function replay(slot, run, resume) {
  const withThreads = recall("replay.threads", true);
  const replayed = new Replay(run.trace, withThreads);
  const { stops } = replayed;
  const show = (/** @type {number} */ index) => {
    run.time = stops[index].time;
    replayed.show(index);
  };
  const transport = new Transport(stops.length, show, slot.renew());
  const change = (/** @type {boolean} */ on) => {
    remember("replay.threads", on);
    replay(slot, run, resume);
    /** @type {HTMLElement | null} */ (slot.element.querySelector("[name=threads]"))?.focus();
  };
  const bar = h(
    "div",
    "bar",
    transport.element,
    toggle(t("Threads too", "包含线程"), withThreads, change, "threads"),
    resume && button(t("Back to live", "回到实时"), resume, { class: "resume" }),
  );
  fill(slot.element, bar, replayed.narration, replayed.map.element);
  const { time } = run;
  const opening = resume ? stops.length - REWIND_STOPS : 0;
  transport.go(time === undefined ? opening : bisect(stops, (stop) => stop.time >= time));
}
