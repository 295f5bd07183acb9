import { svg } from "inspector/dom.js";
import { say } from "inspector/language.js";

const PHASES = ["timers", "pending", "idle", "prepare", "poll", "check", "close"];
const WIDTH = 136;
const HEIGHT = 84;
// Places in degrees from the top, spaced so that the wide labels have equal gaps.
const ANGLES = [0, 56, 102, 152, 208, 258, 304];
const ARROWS = [32, 79, 124, 180, 236, 281, 328];

/** @param {number} degrees */
function pointAt(degrees) {
  const angle = (degrees * Math.PI) / 180;
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const heading = (Math.atan2(HEIGHT * sin, WIDTH * cos) * 180) / Math.PI;
  return { place: `translate(${WIDTH * sin} ${-HEIGHT * cos})`, heading };
}

/**
 * @param {string | undefined} current
 * @param {string[]} passed
 * @param {boolean | undefined} node10 Unknown for a saved trace.
 */
export function phaseRing(current, passed, node10) {
  const arrows = ARROWS.map(pointAt).map(({ place, heading }) =>
    svg("path", { class: "arrow", d: "M-4-5 4 0-4 5z", transform: `${place} rotate(${heading})` }),
  );
  const phases = PHASES.map((name, index) => {
    const state = name === current ? "current" : passed.includes(name) ? "passed" : "";
    return svg(
      "g",
      { class: `phase ${state}`, transform: pointAt(ANGLES[index]).place },
      svg("rect", { x: -41, y: -14, width: 82, height: 28, rx: 14 }),
      svg("text", {}, name),
    );
  });
  const first = node10 ? "timers" : "pending";
  const label = current ?? say("steps.outside-loop");
  return svg(
    "svg",
    { class: "ring", viewBox: "-182 -102 364 196", role: "img", "aria-label": label },
    svg("ellipse", { rx: WIDTH, ry: HEIGHT }),
    arrows,
    phases,
    svg("text", { class: "centre", y: -8 }, label),
    node10 !== undefined && svg("text", { class: "note", y: 18 }, say("steps.first-phase", { phase: first })),
  );
}
