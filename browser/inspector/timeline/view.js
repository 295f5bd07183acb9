import { boot } from "inspector/boot.js";
import { fill, h } from "inspector/dom.js";
import { formatCount } from "inspector/format.js";
import { language, say } from "inspector/language.js";
import { live } from "inspector/processes/live.js";
import { Run, session } from "inspector/session.js";
import { Chart } from "inspector/timeline/chart.js";
import { causeList, facts, legend } from "inspector/timeline/details.js";
import { navigationList, stageList } from "inspector/timeline/navigation-list.js";
import { chainOf, liveChainOf } from "inspector/trace/notes.js";
import { eventName } from "inspector/trace/words.js";
import { busy, button, iconButton, placeholder, select } from "inspector/widgets/controls.js";
import { limitNotices, noRunYet } from "inspector/widgets/run-notices.js";
import { Slot } from "inspector/widgets/slot.js";

/**
 * Where the reader was in each run, and in the live tabs. It outlives Refresh, and a change of view or language.
 * @type {WeakMap<object, Chart["place"] & {selected?: TraceEvent, query: string}>}
 */
const places = new WeakMap();

/** @type {View} */
export function timelineView(signal) {
  const slot = new Slot(signal, h("div", "view"));

  /** @param {string} [focused] The control to go back to. */
  function draw(focused) {
    if (session.prefersLive && live.state === "connecting") {
      live.listen(() => draw(), slot.renew());
      return fill(slot.element, busy(say("timeline.connecting")));
    }
    const run = session.prefersLive ? new Run(live.trace.snapshot()) : session.run;
    fill(
      slot.element,
      run ? timeline(run, boot.mode === "live" ? sourceControls(draw) : [], slot.renew()) : noRunYet(),
    );
    if (focused) /** @type {HTMLElement | null} */ (slot.element.querySelector(focused))?.focus();
  }

  draw();
  return slot.element;
}

/** @param {(focused: string) => void} redraw */
function sourceControls(redraw) {
  /** @type {[string, string][]} */
  const options = [["live", say("timeline.live-tabs")]];
  if (session.run) options.push(["run", say("timeline.last-run")]);
  const choose = (/** @type {string} */ value) => (
    (session.prefersLive = value === "live"),
    redraw("select")
  );
  const choice = select(say("timeline.recording"), options, session.prefersLive ? "live" : "run", choose);
  if (!session.prefersLive) return [choice];
  return [choice, button(say("timeline.refresh"), () => redraw(".refresh"), { class: "refresh" })];
}

/** @param {Run} run @param {HTMLElement[]} controls @param {AbortSignal} signal */
function timeline(run, controls, signal) {
  const { trace } = run;
  if (trace.events.length === 0) {
    const how = say("timeline.empty-hint");
    return [h("div", "bar", controls), placeholder(say("timeline.empty"), boot.mode === "live" && how)];
  }
  const navigations = navigationList(trace, ({ stages }) => (choose(stages[0]), chart.frame(stages)));
  const details = h("aside", "panel details", legend(), navigations);
  const chart = new Chart(trace, choose, signal);
  const causes = new Slot(signal, h("div", "contents"));

  /** @param {TraceEvent | undefined} event */
  function choose(event) {
    if (details.contains(document.activeElement)) chart.element.focus({ preventScroll: true });
    causes.renew();
    chart.selected = event;
    chart.chain = [];
    chart.redraw();
    if (!event) return fill(details, legend(), navigations);
    run.moveTo(event.ts, event.pid);
    chart.bringIntoView(event);
    fill(details, facts(trace, event), stageList(trace, event, choose), causes.element);
    if (run.recording.notes) showChain(chainOf(trace, event));
    else causes.load(say("timeline.following"), (stop) => liveChainOf(trace, event, stop), showChain);
  }

  /** @param {Chain} chain */
  function showChain(chain) {
    chart.chain = chain.links.toReversed();
    chart.redraw();
    const zoom = button(say("timeline.zoom-to-chain"), () => chart.frame(chain.links));
    const heading = h("div", "bar", h("h2", {}, say("timeline.chain")), h("span", "spacer"), zoom);
    fill(causes.element, heading, causeList(trace, chain, choose));
  }

  const owner = session.prefersLive ? live.trace : run;
  const place = places.get(owner);
  const search = searchBox(trace.events, place?.query ?? "", chart, choose);
  signal.addEventListener("abort", () =>
    places.set(owner, { ...chart.place, selected: chart.selected, query: search.field.value }),
  );
  // The chart has its size once it is in the page.
  queueMicrotask(() => {
    if (!place) return;
    if (place.selected && chart.layout.rowOf.has(place.selected))
      run.keepingPlace(() => choose(place.selected));
    chart.restore(place);
  });

  const count = formatCount(trace.events.length);
  const bar = h(
    "div",
    "bar",
    controls,
    search.element,
    h("span", "spacer"),
    h("span", "faint event-count", say("timeline.events", { count })),
    iconButton("minus", say("timeline.zoom-out"), () => chart.zoom(2)),
    iconButton("plus", say("timeline.zoom-in"), () => chart.zoom(0.5)),
    button(say("timeline.fit"), () => chart.fit()),
  );
  return [...limitNotices(run), bar, h("div", "timeline", chart.element, details)];
}

/**
 * @param {TraceEvent[]} events
 * @param {string} value
 * @param {Chart} chart
 * @param {(event: TraceEvent) => void} choose
 */
function searchBox(events, value, chart, choose) {
  const label = say("timeline.search");
  const field = h("input", { type: "search", value, placeholder: label, "aria-label": label });
  const status = h("span", { class: "faint found", role: "status" });
  /** @type {string[] | undefined} */
  let texts;
  /** @type {TraceEvent[]} */
  let found = [];
  let position = -1;

  function find() {
    const query = field.value.trim().toLowerCase();
    const all = (texts ??= events.map((event) =>
      `${event.name} ${eventName(event)} ${event.args.summary ?? event.args.words?.[language] ?? ""}`.toLowerCase(),
    ));
    found = query ? events.filter((_, index) => all[index].includes(query)) : [];
    position = -1;
    chart.matches = query ? new Set(found) : undefined;
    chart.redraw();
    const count = formatCount(found.length);
    status.textContent = query && say("timeline.found", { count });
  }

  field.addEventListener("input", find);
  if (value) find();

  /** @param {number} direction */
  function step(direction) {
    if (found.length === 0) return;
    position = (Math.max(position + direction, -1) + found.length) % found.length;
    status.textContent = `${formatCount(position + 1)} / ${formatCount(found.length)}`;
    choose(found[position]);
  }

  field.addEventListener("keydown", (event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1));
  const element = h(
    "div",
    { class: "bar search", role: "search" },
    field,
    iconButton("back", say("timeline.previous"), () => step(-1)),
    iconButton("forward", say("timeline.next"), () => step(1)),
    status,
  );
  return { element, field };
}
