// The lifetimes panel: function selection, zooming and panning, and buffer selection by pointer or key.
import { getCauseLabels } from "./causes.js";
import { createHtml, getById } from "./dom.js";
import { formatCount, formatLocation, formatSize } from "./format.js";
import { PeakList } from "./peak-list.js";
import { Plot } from "./plot.js";
import { LifetimeLayout } from "./lifetime-layout.js";
/** @import { PlottedFunction, Result } from "./result.js" */
/** @import { SourcePane } from "./source-pane.js" */

const HELP = "Click a buffer, or step with ← →. P goes to the peak. Scroll or + − zooms, and 0 resets.";
const MIN_VISIBLE_STEPS = 8;

/**
 * A copy and the buffer that receives it share a cause.
 * @param {CopyRecord} record
 */
function getCauseKey({ line, column, pointer, cause }) {
  return `${line} ${column} ${pointer} ${cause.message}`;
}

/** @param {BufferRecord} buffer */
function describeBuffer(buffer) {
  const { bytes, storage, type, first, last, cause } = buffer;
  const lifetime = `${storage}, ops ${formatCount(first)}–${formatCount(last)}`;
  const formula = buffer.bytes_formula && `${buffer.bytes_formula} B`;
  const size = buffer.bytes_reason ? `size ${buffer.bytes_reason}` : formula;
  const details = [size, type, lifetime, formatLocation(buffer), cause.message].filter(Boolean).join(" · ");
  return [createHtml("b", {}, bytes === null ? "size unknown" : formatSize(bytes)), ` ${details}`];
}

export class Lifetimes {
  #frame = getById("plot-frame", HTMLElement);
  #canvas = getById("plot", SVGSVGElement);
  #functionSelector = getById("function", HTMLSelectElement);
  #peakList = new PeakList((buffer) => this.#selectBuffer(buffer));
  #pane;
  #onSelect;
  /** @type {PlottedFunction[]} */
  #functions = [];
  /** @type {Set<string>} */
  #copyCauses = new Set();
  /** @type {LifetimeLayout | null} */
  #layout = null;
  /** @type {Plot | null} */
  #plot = null;
  /** @type {BufferRecord | undefined} */
  #selected;
  /** In steps, with fractions, so that small movements add up. */
  #view = { from: 0, span: 0 };
  #frameRequest = 0;

  /**
   * @param {SourcePane} pane
   * @param {() => void} onSelect
   */
  constructor(pane, onSelect) {
    this.#pane = pane;
    this.#onSelect = onSelect;
    this.#functionSelector.addEventListener("change", () => this.#showFunction());
    this.#canvas.addEventListener("keydown", (event) => this.#onKey(event));
    this.#followPointer();
    new ResizeObserver(() => this.#draw()).observe(this.#frame);
  }

  /**
   * Keeps the displayed function if it still exists, or else selects the one with the highest peak.
   * @param {Result} result
   */
  show({ functions, copies }) {
    const shown = this.#functions[this.#functionSelector.selectedIndex];
    const getPeakBytes = (/** @type {PlottedFunction} */ each) => each.stats.peak_bytes ?? Number.MAX_VALUE;
    this.#functions = functions
      .filter((each) => each.buffers?.length !== 0)
      .sort((a, b) => getPeakBytes(b) - getPeakBytes(a));
    this.#copyCauses = new Set(copies.map(getCauseKey));
    this.#functionSelector.replaceChildren();
    for (const { name } of this.#functions) this.#functionSelector.append(createHtml("option", {}, `@${name}`));
    this.#functionSelector.selectedIndex = Math.max(
      this.#functions.findIndex(({ name }) => name === shown?.name),
      0,
    );
    this.#functionSelector.hidden = !this.#functions.length;
    this.#showFunction();
  }

  clearSelection() {
    this.#selected = undefined;
    this.#describe();
  }

  #showFunction() {
    const record = this.#functions[this.#functionSelector.selectedIndex];
    const layout = record?.buffers ? new LifetimeLayout(record, record.buffers) : null;
    if (layout?.steps !== this.#layout?.steps) this.#view = { from: 0, span: layout?.steps ?? 0 };
    this.#layout = layout;
    this.#selected = undefined;
    this.#peakList.show(layout?.peak ? layout.buffers : []);
    const placeholder = getById("no-plot", HTMLElement);
    placeholder.textContent = record ? "Several functions have this name." : "Nothing is allocated.";
    placeholder.hidden = !!layout;
    this.#canvas.classList.toggle("absent", !layout);
    this.#draw();
  }

  #draw() {
    const view = { from: this.#view.from, to: this.#view.from + this.#view.span };
    this.#plot = this.#layout && new Plot(this.#layout, view, this.#frame.getBoundingClientRect());
    const shapes = this.#plot?.draw((buffer) => this.#copyCauses.has(getCauseKey(buffer)));
    getById("drawing", SVGGElement).replaceChildren(...(shapes ?? []));
    this.#describe();
  }

  /** @param {BufferRecord} [buffer] */
  #describe(buffer = this.#selected) {
    getById("highlight", SVGGElement).replaceChildren(...((buffer && this.#plot?.highlight(buffer)) ?? []));
    getById("buffer", HTMLElement).replaceChildren(...(buffer ? describeBuffer(buffer) : [this.#plot ? HELP : ""]));
  }

  /** @param {BufferRecord | undefined} buffer */
  #selectBuffer(buffer) {
    if (!buffer) return;
    this.#onSelect();
    this.#selected = buffer;
    this.#pane.explain(buffer, getCauseLabels(buffer, "buffer"));
    const { from, span } = this.#view;
    if (buffer.last < from || buffer.first >= from + span) this.#setView(buffer.first - span / 2, span);
    this.#describe();
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  #setView(from, span) {
    const steps = this.#layout?.steps ?? 0;
    this.#view = { from: Math.max(Math.min(from, steps - span), 0), span };
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = requestAnimationFrame(() => this.#draw());
  }

  /**
   * @param {number} factor on the steps in view
   * @param {number} step the fixed point of the zoom
   */
  #zoom(factor, step) {
    const { from, span } = this.#view;
    const newSpan = Math.min(Math.max(span * factor, MIN_VISIBLE_STEPS), this.#layout?.steps ?? 0);
    this.#setView(step - ((step - from) * newSpan) / span, newSpan);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (!this.#layout || event.ctrlKey || event.metaKey || event.altKey) return;
    const { buffers, steps } = this.#layout;
    const at = this.#selected ? buffers.indexOf(this.#selected) : -1;
    const focus = this.#selected ? this.#selected.first + 0.5 : this.#view.from + this.#view.span / 2;
    const atPeak = this.#peakList.buffers;
    const action = {
      arrowleft: () => this.#selectBuffer(buffers[Math.max(at - 1, 0)]),
      arrowright: () => this.#selectBuffer(buffers[at + 1]),
      home: () => this.#selectBuffer(buffers[0]),
      end: () => this.#selectBuffer(buffers.at(-1)),
      p: () => this.#selectBuffer(atPeak[(atPeak.indexOf(buffers[at]) + 1) % atPeak.length]),
      "+": () => this.#zoom(0.5, focus),
      "=": () => this.#zoom(0.5, focus),
      "-": () => this.#zoom(2, focus),
      0: () => this.#setView(0, steps),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #followPointer() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", ({ target }) => this.#selectBuffer(this.#plot?.buffers.get(target)));
    canvas.addEventListener("pointerleave", () => this.#describe());
    canvas.addEventListener("pointermove", ({ buttons, movementX, target }) => {
      if (!this.#plot) return;
      if (buttons) this.#setView(this.#view.from - movementX / this.#plot.stepWidth, this.#view.span);
      else this.#describe(this.#plot.buffers.get(target));
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (!this.#plot) return;
        event.preventDefault();
        const fraction = this.#plot.getFraction(event.clientX - canvas.getBoundingClientRect().left);
        this.#zoom(2 ** (event.deltaY / 240), this.#view.from + fraction * this.#view.span);
      },
      { passive: false },
    );
  }
}
