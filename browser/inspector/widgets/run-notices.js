import { h } from "inspector/dom.js";
import { formatCount } from "inspector/format.js";
import { t } from "inspector/language.js";
import { notice, placeholder } from "inspector/widgets/controls.js";

/** @import { Run } from "inspector/session.js" */

/** Says so when a recording is not the whole story. @param {Run} run */
export function limitNotices({ recording, trace }) {
  const count = (/** @type {number} */ n) => formatCount(n);
  const steps = () => count(trace.events.filter((event) => event.cat === "step").length);
  const seconds = ((trace.end - trace.start) / 1e6).toFixed(1);
  const limits = {
    steps: () => t(`${steps()} statements`, `${steps()} 条语句`),
    events: () => t(`${count(trace.events.length)} events`, `${count(trace.events.length)} 个事件`),
    time: () => t(`${seconds} seconds`, `${seconds} 秒`),
  };
  const limit = recording.cut && limits[recording.cut]();
  const dropped = count(trace.dropped);
  return [
    limit &&
      notice(
        "warning",
        t(
          `The recording was cut at its limit, after ${limit}. The program had not ended.`,
          `录制达到上限，在 ${limit}后截断，当时程序还没有结束。`,
        ),
      ),
    trace.dropped > 0 &&
      notice("warning", t(`${dropped} events were dropped.`, `有 ${dropped} 个事件未能记录。`)),
  ];
}

export function noRunYet() {
  const link = h("a", { class: "button primary", href: "#lessons" }, t("Choose a lesson", "选择一课"));
  return placeholder(
    t("This view shows the lesson that you last opened", "这里显示你最近打开的那一课"),
    link,
  );
}
