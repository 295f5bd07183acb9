import { fill, h, isTyping } from "inspector/dom.js";
import { formatCount } from "inspector/format.js";
import { say } from "inspector/language.js";
import { recall, remember } from "inspector/preferences.js";
import { button, icon, iconButton } from "inspector/widgets/controls.js";

const STEP_MS_AT_NORMAL_SPEED = 1200;

/** The buttons, slider and keys that move through a list of steps. A `step` event tells of each move. */
export class Transport {
  index = 0;
  #count;
  #show;
  /** @type {number | undefined} */
  #timer;
  #slider = h("input", { type: "range", class: "position", min: 0, "aria-label": say("controls.step") });
  #counter = h("span", "counter");
  #playButton = button("", () => this.#toggle(), { class: "primary", "data-icon": "play" });

  /**
   * @param {number} count
   * @param {(index: number, adjacent: boolean) => void} show
   * @param {AbortSignal} signal
   */
  constructor(count, show, signal) {
    this.#count = count;
    this.#show = show;
    this.#slider.addEventListener("input", () => this.go(this.#slider.valueAsNumber));
    this.element = h(
      "div",
      { class: "transport", role: "group", "aria-label": say("controls.playback") },
      iconButton("first", say("controls.first"), () => this.go(0)),
      iconButton("back", say("controls.back"), () => this.go(this.index - 1)),
      this.#playButton,
      iconButton("forward", say("controls.forward"), () => this.go(this.index + 1)),
      iconButton("last", say("controls.last"), () => this.go(Infinity)),
      this.#slider,
      this.#counter,
      speedControl(),
    );
    this.#slider.max = String(count - 1);
    // Room for the longest count, so that the slider keeps its length.
    this.#counter.style.width = `${2 * formatCount(count).length + 2}ch`;
    this.#pause();
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => this.#pause());
  }

  /** @param {number} index */
  go(index) {
    this.#pause();
    this.#move(index);
  }

  /** @param {number} wanted */
  #move(wanted) {
    const index = Math.max(0, Math.min(this.#count - 1, wanted));
    const adjacent = Math.abs(index - this.index) === 1;
    this.index = index;
    this.#slider.value = String(index);
    this.#counter.textContent = `${formatCount(index + 1)} / ${formatCount(this.#count)}`;
    this.element.dispatchEvent(new CustomEvent("step", { bubbles: true, detail: index }));
    this.#show(index, adjacent);
  }

  #toggle() {
    if (this.#timer !== undefined) return this.#pause();
    this.#label("pause", say("controls.pause"));
    this.#play(this.index === this.#count - 1 ? 0 : this.index + 1);
  }

  /** @param {number} index */
  #play(index) {
    this.#move(index);
    if (this.index === this.#count - 1) return this.#pause();
    this.#timer = setTimeout(() => this.#play(index + 1), STEP_MS_AT_NORMAL_SPEED / recall("speed", 1));
  }

  #pause() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#label("play", say("controls.play"));
  }

  /** @param {"play" | "pause"} name @param {string} label */
  #label(name, label) {
    fill(this.#playButton, icon(name));
    this.#playButton.title = this.#playButton.ariaLabel = label;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#slider.checkVisibility()) return;
    if (event.key === " " && event.target === this.#slider) this.#toggle();
    else if (isTyping(event)) return;
    else if (event.key === "ArrowRight") this.go(this.index + 1);
    else if (event.key === "ArrowLeft") this.go(this.index - 1);
    else if (event.key === "Home") this.go(0);
    else if (event.key === "End") this.go(Infinity);
    else if (event.key === " " && !pressesOnSpace(event.target)) this.#toggle();
    else return;
    event.preventDefault();
  }
}

/** @param {EventTarget | null} target */
function pressesOnSpace(target) {
  return target instanceof Element && target.matches("button, input, summary");
}

function speedControl() {
  const value = Math.log2(recall("speed", 1));
  const slider = h("input", { type: "range", min: -2, max: 6, step: 0.5, value });
  const shown = h("span");
  const update = () => {
    const speed = 2 ** slider.valueAsNumber;
    remember("speed", speed);
    shown.textContent = slider.ariaValueText = `${Number(speed.toPrecision(2))}×`;
  };
  slider.addEventListener("input", update);
  update();
  return h("label", "speed", say("controls.speed"), slider, shown);
}
