// The geometry of the lifetime plot, in steps of program order and bytes. Live buffers lie on one another in
// the order of their allocation, so the top of the stack is the memory in use. The parts of an arena lie inside it.

/**
 * @typedef {{ from: number, to: number, base: number }} Run steps during which a band stays at one height
 * @typedef {{ buffer: BufferRecord, height: number, runs: Run[] }} Band
 * @typedef {{ from: number, to: number }} View the visible interval of steps, with fractional bounds
 */

export class LifetimeLayout {
  /**
   * @param {FunctionRecord} record
   * @param {BufferRecord[]} buffers in the order of their allocation
   */
  constructor(record, buffers) {
    this.buffers = buffers;
    this.steps = record.steps;
    /** The peak's step is an estimate when the peak size is unknown. */
    this.peak = record.stats.peak_bytes === null ? null : { step: record.peak_step, bytes: record.stats.peak_bytes };
    /** False if some height is estimated: a buffer of unknown size is drawn as high as the largest. */
    this.isToScale = buffers.every((buffer) => buffer.bytes !== null);
    const largest = buffers.reduce((maximum, buffer) => Math.max(maximum, buffer.bytes ?? 0), 1);
    this.heights = buffers.map((buffer) => buffer.bytes ?? largest);
    this.levels = new Float64Array(this.steps + 1);
    buffers.forEach((buffer, index) => {
      if (buffer.storage === "arena") return;
      this.levels[buffer.first] += this.heights[index];
      this.levels[buffer.last + 1] -= this.heights[index];
    });
    for (let step = 1; step <= this.steps; step++) this.levels[step] += this.levels[step - 1];
    this.top = this.levels.reduce((maximum, level) => Math.max(maximum, level), this.peak?.bytes || 1);
  }

  /**
   * Cuts the view into columns. Each shows its step with the most live bytes, so no spike is lost.
   * @param {View} view
   * @param {number} maxCount
   */
  computeColumns(view, maxCount) {
    const first = Math.floor(view.from);
    const span = Math.min(Math.ceil(view.to), this.steps) - first;
    const count = Math.min(span, maxCount);
    const getColumnStart = (/** @type {number} */ index) => first + Math.floor((index * span) / count);
    return Array.from({ length: count }, (_, index) => {
      const [from, to] = [getColumnStart(index), getColumnStart(index + 1)];
      let step = from;
      for (let other = from + 1; other < to; other++) if (this.levels[other] > this.levels[step]) step = other;
      return { from, to, step, level: this.levels[step] };
    });
  }

  /**
   * @param {{ from: number, to: number, step: number }[]} columns
   * @param {number} minHeight below which a buffer occupies space, but is not drawn
   * @returns {Band[]}
   */
  computeBands(columns, minHeight) {
    const { buffers, heights } = this;
    /** @type {Map<number, Band>} */
    const bands = new Map();
    /** @type {number[]} */
    let live = [];
    let next = 0;
    for (const { from, to, step } of columns) {
      while (next < buffers.length && buffers[next].first <= step) live.push(next++);
      live = live.filter((index) => buffers[index].last >= step);
      let [stackHeight, arenaHeight] = [0, 0];
      for (const index of live) {
        const [buffer, height] = [buffers[index], heights[index]];
        const inArena = buffer.storage === "arena";
        const base = inArena ? arenaHeight : stackHeight;
        if (inArena) arenaHeight += height;
        else stackHeight += height;
        if (isArena(buffer)) arenaHeight = base;
        if (height < minHeight) continue;
        const band = bands.get(index) ?? { buffer, height, runs: [] };
        bands.set(index, band);
        const run = band.runs.at(-1);
        if (run?.base === base) run.to = to;
        else band.runs.push({ from, to, base });
      }
    }
    return [...bands.values()];
  }
}

/** @param {BufferRecord} buffer */
export function isArena(buffer) {
  return buffer.cause.kind === "arena" && buffer.storage !== "arena";
}
