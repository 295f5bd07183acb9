// A wire of its own from the browser process to each card, however the cards wrap.

import { fill, svg } from "inspector/dom.js";

const WIDEST_LANE = 6;

/**
 * A wire to a lower row runs down the gap at the left of its column. The lowest takes the leftmost lane, so none cross.
 * @param {SVGElement} canvas Its top edge touches the browser process.
 * @param {HTMLElement[]} stretches The last stretch of each wire, which stands on its card.
 * @param {number} gap Between columns, in pixels.
 */
export function drawWires(canvas, stretches, gap) {
  const origin = canvas.getBoundingClientRect();
  const boxes = stretches.map((stretch) => stretch.getBoundingClientRect());
  const rows = [...new Set(boxes.map(({ top }) => top))];
  const lane = Math.min(WIDEST_LANE, gap / rows.length);
  const paths = boxes.map(({ left, top, width, height }, index) => {
    const [x, y, row] = [left - origin.left, top - origin.top, rows.indexOf(top)];
    const start =
      row === 0 ? `M${x + width / 2} 0` : `M${x - row * lane} 0V${y + height / 4}H${x + width / 2}`;
    const { state } = stretches[index].parentElement?.dataset ?? {};
    return svg("path", { d: `${start}V${y + height}`, "data-state": state });
  });
  fill(canvas, paths);
}
