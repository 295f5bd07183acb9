import { h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { read, write } from "inspector/preferences.js";
import { live } from "inspector/processes/live.js";
import { routeUrl } from "inspector/server.js";

const PICTURE_INTERVAL_MS = 60;
/** A blocked tab's picture is fetched until it has been the same this many times. */
const STILL_PICTURES = 10;
/** A task that has run for this long blocks `js`. */
const BLOCKED_AFTER_MS = 120;
const MODIFIERS = ["Shift", "Control", "Alt", "Meta", "CapsLock", "Dead", "Process", "Unidentified"];

/** A tab's real picture, which passes clicks, keys and the wheel on to the tab. */
export class TabScreen {
  #tab;
  #log;
  #run;
  #canvas = h("canvas", { width: 800, height: 600 });
  #loading = false;
  #stale = false;
  #scrolling = false;
  #keptPid = 0;
  #following = false;
  #lastBytes = "";
  #stillPictures = 0;

  /** @param {number} tab @param {(verb: string, text: string) => Promise<unknown>} run */
  constructor(tab, run) {
    this.#tab = tab;
    this.#log = live.logOf(tab);
    this.#run = run;
    const label = say("processes.picture", { tab });
    const attributes = { class: "tab-screen", tabindex: 0, role: "application", "aria-label": label };
    this.element = h("div", attributes, this.#canvas);
    this.#canvas.addEventListener("click", (event) => run("mouse", this.#pointOf(event)));
    this.#canvas.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#draw();
  }

  /** Fetches the last frame. Calls that come meanwhile make one more fetch. */
  async refresh() {
    this.#stale = true;
    if (this.#loading) return;
    this.#loading = true;
    while (this.#stale) {
      this.#stale = false;
      const start = performance.now();
      // A tab that died has no picture to give, and keeps the one on show.
      await this.#load(routeUrl("/api/picture", { tab: `${this.#tab}` })).catch(() => {});
      this.#draw();
      // The tab's own gui thread makes the picture, so it gets as long again for its frames.
      const rest = Math.max(PICTURE_INTERVAL_MS, performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    this.#loading = false;
  }

  /** The compositor makes pictures with no frame to announce them. @param {() => boolean} isBusy */
  async followWhile(isBusy) {
    if (this.#following || !isBusy()) return;
    this.#following = true;
    await new Promise((resolve) => setTimeout(resolve, BLOCKED_AFTER_MS));
    this.#stillPictures = 0;
    while (this.element.isConnected && isBusy()) {
      const isMoving = this.#stillPictures++ < STILL_PICTURES;
      if (isMoving) this.refresh();
      await new Promise((resolve) => setTimeout(resolve, isMoving ? PICTURE_INTERVAL_MS : BLOCKED_AFTER_MS));
    }
    this.#following = false;
  }

  /** A dead process cannot give its picture again, so the last one is kept over a reload of this page. @param {number} pid */
  async keepPictureOf(pid) {
    if (this.#keptPid === pid) return;
    this.#keptPid = pid;
    const key = `picture.${this.#tab}`;
    if (this.#log.picture) return write("sessionStorage", key, { pid, url: this.#canvas.toDataURL() });
    const kept = read("sessionStorage", key);
    if (kept?.pid !== pid) return;
    await this.#load(kept.url);
    this.#draw();
  }

  /** @param {string | URL} url */
  async #load(url) {
    const response = await fetch(url, { cache: "no-store" });
    const blob = await response.blob();
    const [picture, bytes] = [await createImageBitmap(blob), await blob.text()];
    if (bytes !== this.#lastBytes) this.#stillPictures = 0;
    this.#lastBytes = bytes;
    this.#log.picture?.close();
    this.#log.picture = picture;
  }

  #draw() {
    const { picture } = this.#log;
    if (!picture) return;
    Object.assign(this.#canvas, { width: picture.width, height: picture.height });
    this.#canvas.getContext("2d")?.drawImage(picture, 0, 0);
    this.element.dataset.drawn = "";
  }

  /** In the tab's own pixels. @param {MouseEvent} event */
  #pointOf({ clientX, clientY }) {
    const box = this.#canvas.getBoundingClientRect();
    const scale = this.#canvas.width / box.width;
    return `${Math.round((clientX - box.x) * scale)} ${Math.round((clientY - box.y) * scale)}`;
  }

  /** Only a picture that was clicked takes the wheel, so the map itself can still scroll. @param {WheelEvent} event */
  async #onWheel(event) {
    if (document.activeElement !== this.element) return;
    event.preventDefault();
    if (this.#scrolling) return;
    this.#scrolling = true;
    await this.#run("wheel", `${this.#pointOf(event)} ${Math.round(event.deltaY)}`);
    this.#scrolling = false;
  }

  /** Tab stays with the inspector, so that the keyboard can leave; F2 sends it instead. @param {KeyboardEvent} event */
  #onKey(event) {
    const { key } = event;
    if (key === "Tab" || MODIFIERS.includes(key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#run("press", { " ": "Space", F2: "Tab" }[key] ?? key);
  }
}
