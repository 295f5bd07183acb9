import { boot } from "inspector/boot.js";
import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { recall, remember } from "inspector/preferences.js";
import { addressBar, openTab } from "inspector/processes/address-bar.js";
import { LiveMap } from "inspector/processes/live-map.js";
import { live } from "inspector/processes/live.js";
import { lastAction } from "inspector/processes/replay-stops.js";
import { Replay } from "inspector/processes/replay.js";
import { unreachable } from "inspector/server.js";
import { Run, session } from "inspector/session.js";
import { bisect } from "inspector/trace/trace.js";
import { button, icon, notice, placeholder, prose, toggle } from "inspector/widgets/controls.js";
import { noRunYet } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";
import { Transport } from "inspector/widgets/transport.js";

const SAMPLES = ["about:ticker", "about:fetch", "about:worker"];

/** The live tabs as they were paused. It outlives a change of view or language. @type {Run | undefined} */
let paused;

/** `#processes/run` replays the last run even where there are live tabs. @type {View} */
export function processesView(signal, subject) {
  const slot = new Slot(signal, h("div", "view"));
  slot.element.addEventListener("click", ignoreSecondClick, { capture: true });
  if (boot.mode === "live") session.prefersLive = subject !== "run" || !session.run;
  const run = session.prefersLive ? paused : session.run;
  if (run) replay(slot, run);
  else if (boot.mode === "live") watch(slot);
  else fill(slot.element, noRunYet());
  return slot.element;
}

/** The first click of a double click may have put another tab's button under the pointer. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  const pressed = event.target instanceof Element && event.target.closest("button");
  if (event.detail < 2 || !pressed || pressed.closest(".transport")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {Slot} slot */
function watch(slot) {
  paused = undefined;
  const signal = slot.renew();
  const openSamples = async () => {
    for (const sample of SAMPLES) await openTab(sample);
  };
  const start = button(say("processes.open-samples"), openSamples, { class: "primary" });
  const empty = placeholder(say("processes.no-tabs"), h("p", {}, say("processes.no-tabs-hint")), start);
  const again = button(say("processes.pause"), () => pause(0), { class: "primary" });
  const over = placeholder(say("inspect.tabs-closed"), h("p", {}, say("inspect.tabs-closed-hint")), again);
  empty.hidden = over.hidden = true;
  const tabs = new LiveMap((count) => {
    empty.hidden = count > 0 || live.trace.isDriven;
    over.hidden = count > 0 || !live.trace.isDriven;
  }, signal);
  tabs.map.element.append(empty, over);
  tabs.map.element.classList.add("live");

  const connection = notice("error", h("span", {}, prose(unreachable())));
  const showConnection = () => (live.state === "closed" ? bar.after(connection) : connection.remove());
  live.listen(({ event }) => event === "connection" && showConnection(), signal);

  /** @param {number} [time] Without one, it opens at the last thing that was done. */
  const pause = (time) => {
    paused = new Run(live.trace.snapshot());
    if (time !== undefined) paused.time = time;
    replay(slot, paused);
    document.querySelector("main")?.focus({ preventScroll: true });
  };
  const showManager = (/** @type {boolean} */ on) => (tabs.manager.element.hidden = !on);
  const switchManager = (/** @type {boolean} */ on) => (remember("task-manager", on), showManager(on));
  showManager(recall("task-manager", false));
  const { form, banners } = addressBar();
  const bar = h(
    "div",
    "bar",
    form,
    SAMPLES.map((sample) => button(h("code", {}, sample), () => openTab(sample), { class: "quiet" })),
    h("span", "spacer"),
    toggle(say("manager.name"), recall("task-manager", false), switchManager, "task-manager"),
    button([icon("pause"), say("processes.pause")], () => pause(), { class: "pause" }),
  );
  fill(slot.element, bar, banners, tabs.manager.element, tabs.map.element, tabs.enlarged.element);
  showConnection();
}

/** @param {Slot} slot @param {Run} run */
function replay(slot, run) {
  const wanted = { threads: recall("replay.threads", true), ticks: recall("replay.ticks", false) };
  const replayed = new Replay(run.trace, wanted);
  const { stops } = replayed;
  const show = (/** @type {number} */ index) => {
    const { time, event } = stops[index];
    run.moveTo(time, event?.pid);
    replayed.show(index);
  };
  const transport = new Transport(stops.length, show, slot.renew());
  const option = (/** @type {"threads" | "ticks"} */ name, /** @type {string} */ label) => {
    const change = (/** @type {boolean} */ on) => {
      remember(`replay.${name}`, on);
      replay(slot, run);
      /** @type {HTMLElement | null} */ (slot.element.querySelector(`[name=${name}]`))?.focus();
    };
    return toggle(label, wanted[name], change, name);
  };
  const bar = h(
    "div",
    "bar",
    transport.element,
    option("threads", say("replay.threads")),
    option("ticks", say("replay.ticks")),
    run === paused && button(say("replay.back-to-live"), () => watch(slot), { class: "resume" }),
    run !== paused &&
      boot.mode === "live" &&
      h("a", { class: "button", href: "#processes" }, say("replay.back-to-live")),
  );
  fill(slot.element, h("div", "dock", bar, replayed.narration), replayed.map.element);
  if (run === paused) run.time ??= stops[lastAction(stops)].time;
  run.keepingPlace(() => transport.go(bisect(stops, (stop) => stop.time >= (run.time ?? -Infinity))));
}
