// Draws a layout as SVG. The number of shapes depends on the pixels, and not on the size of the program.
import { createSvg } from "./dom.js";
import { formatCount, formatSize } from "./format.js";
import { isArena } from "./lifetime-layout.js";
/** @import { Band, LifetimeLayout, View } from "./lifetime-layout.js" */

const MARGIN = { left: 66, right: 14, top: 24, bottom: 22 };
const PIXELS_PER_TICK = { x: 80, y: 40 };
const SLOPE_PIXELS = 10;

/**
 * @param {number} from
 * @param {number} to
 * @param {number} spacing
 */
function listMultiples(from, to, spacing) {
  const first = Math.ceil(from / spacing);
  return Array.from({ length: Math.floor(to / spacing) - first + 1 }, (_, index) => (first + index) * spacing);
}

export class Plot {
  #layout;
  #view;
  #width;
  #height;
  /** @type {Map<EventTarget | null, BufferRecord>} by shape */
  buffers = new Map();
  /** @type {Map<BufferRecord, string>} */
  #outlines = new Map();

  /**
   * @param {LifetimeLayout} layout
   * @param {View} view
   * @param {{ width: number, height: number }} size in pixels
   */
  constructor(layout, view, { width, height }) {
    this.#layout = layout;
    this.#view = view;
    this.#width = Math.max(width - MARGIN.left - MARGIN.right, 1);
    this.#height = Math.max(height - MARGIN.top - MARGIN.bottom, 1);
  }

  get stepWidth() {
    return this.#width / (this.#view.to - this.#view.from);
  }

  /**
   * The position of a pixel within the plotted area, from 0 to 1.
   * @param {number} x
   */
  getFraction(x) {
    return Math.min(Math.max((x - MARGIN.left) / this.#width, 0), 1);
  }

  /** @param {(buffer: BufferRecord) => boolean} isCopyTarget */
  draw(isCopyTarget) {
    const layout = this.#layout;
    const columns = layout.computeColumns(this.#view, Math.ceil(this.#width));
    const edge = columns.map(
      ({ from, to, level }) => `${this.#formatPoint(from, level)} ${this.#formatPoint(to, level)}`,
    );
    const floor = `${this.#formatPoint(this.#view.to, 0)} ${this.#formatPoint(this.#view.from, 0)}`;
    const stackOutline = createSvg("polygon", { class: "stack-outline", points: `${edge.join(" ")} ${floor}` });
    // The stack's outline represents the bands that are too thin to draw.
    const minHeight = layout.top / this.#height / 2;
    stackOutline.classList.toggle(
      "covered",
      layout.heights.every((height) => height >= minHeight),
    );
    const bands = createSvg("g", { class: this.stepWidth < 2 ? "dense" : "" });
    for (const band of layout.computeBands(columns, minHeight)) {
      bands.append(this.#drawBand(band, isCopyTarget(band.buffer)));
    }
    return [...this.#drawByteAxis(), ...this.#drawStepAxis(), stackOutline, bands, ...this.#drawPeak()];
  }

  /**
   * The buffer's lifetime at full height, which shows even where its band is too thin to see.
   * @param {BufferRecord} buffer
   */
  highlight(buffer) {
    const [from, to] = [Math.max(buffer.first, this.#view.from), Math.min(buffer.last + 1, this.#view.to)];
    if (from >= to) return [];
    const width = Math.max((to - from) * this.stepWidth, 2);
    return [
      createSvg("rect", { class: "span", x: this.#getX(from), y: MARGIN.top, width, height: this.#height }),
      createSvg("polygon", { class: "outline", points: this.#outlines.get(buffer) ?? "" }),
    ];
  }

  /** @param {number} step */
  #getX(step) {
    return MARGIN.left + Math.min(Math.max((step - this.#view.from) * this.stepWidth, 0), this.#width);
  }

  /** @param {number} bytes */
  #getY(bytes) {
    return MARGIN.top + this.#height * (1 - bytes / this.#layout.top);
  }

  /**
   * @param {number} step
   * @param {number} bytes
   */
  #formatPoint(step, bytes) {
    return `${this.#getX(step).toFixed(1)},${this.#getY(bytes).toFixed(1)}`;
  }

  /**
   * A band slopes down when one below it is freed, so that it remains continuous.
   * @param {Band} band
   * @param {boolean} isCopyTarget
   */
  #drawBand({ buffer, height, runs }, isCopyTarget) {
    const pixel = 1 / this.stepWidth;
    const slope = Math.min(SLOPE_PIXELS * pixel, Math.max(0.5, pixel));
    const corners = runs.flatMap(({ from, to, base }, index) => {
      if (!index)
        return [
          [from, base],
          [to, base],
        ];
      return to - from > slope + pixel
        ? [
            [from + slope, base],
            [to, base],
          ]
        : [[to, base]];
    });
    const lower = corners.map(([step, base]) => this.#formatPoint(step, base));
    const upper = corners.map(([step, base]) => this.#formatPoint(step, base + height));
    const points = upper.concat(lower.reverse()).join(" ");
    const shape = createSvg("polygon", { class: "band", points });
    shape.classList.add(this.#layout.peak && buffer.live_at_peak ? "at-peak" : "off-peak");
    shape.classList.toggle("for-copy", isCopyTarget);
    shape.classList.toggle("arena", isArena(buffer));
    shape.classList.toggle("unknown", buffer.bytes === null);
    this.buffers.set(shape, buffer);
    this.#outlines.set(buffer, points);
    return shape;
  }

  #drawByteAxis() {
    const { top, isToScale } = this.#layout;
    if (!isToScale)
      return [createSvg("text", { x: MARGIN.left - 6, y: this.#getY(top / 2), class: "end" }, "no scale")];
    const spacing = 2 ** Math.max(Math.round(Math.log2((top * PIXELS_PER_TICK.y) / this.#height)), 0);
    return listMultiples(0, top, spacing).flatMap((bytes) => {
      const y = this.#getY(bytes);
      return [
        createSvg("line", { class: "grid", x1: MARGIN.left, x2: MARGIN.left + this.#width, y1: y, y2: y }),
        createSvg("text", { x: MARGIN.left - 6, y: y + 4, class: "end" }, formatSize(bytes).replace(".0", "")),
      ];
    });
  }

  #drawStepAxis() {
    const least = Math.max(PIXELS_PER_TICK.x / this.stepWidth, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const spacing = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const y = this.#getY(0) + 15;
    const ticks = listMultiples(this.#view.from - 0.5, this.#view.to - 0.5, spacing).map((step) =>
      createSvg("text", { x: this.#getX(step + 0.5), y, class: "middle" }, formatCount(Math.abs(step))),
    );
    return [createSvg("text", { x: MARGIN.left - 20, y, class: "end" }, "op"), ...ticks];
  }

  #drawPeak() {
    const { peak } = this.#layout;
    const y = MARGIN.top - 9;
    const createLabel = (/** @type {number} */ x, /** @type {string} */ side, /** @type {string} */ text) =>
      createSvg("text", { id: "peak", class: side, x, y }, text);
    if (!peak) return [createLabel(MARGIN.left, "start", "peak unknown: it depends on the run")];
    const text = `peak ${formatSize(peak.bytes)}`;
    if (peak.step + 0.5 < this.#view.from) return [createLabel(MARGIN.left, "start", `← ${text}`)];
    if (peak.step + 0.5 > this.#view.to) return [createLabel(MARGIN.left + this.#width, "end", `${text} →`)];
    const x = this.#getX(peak.step + 0.5);
    return [
      createSvg("line", { class: "peak", x1: x, x2: x, y1: y - 8, y2: this.#getY(0) }),
      createSvg("circle", { class: "peak", cx: x, cy: this.#getY(peak.bytes), r: 3.5 }),
      x > MARGIN.left + this.#width / 2 ? createLabel(x - 6, "end", text) : createLabel(x + 6, "start", text),
    ];
  }
}
