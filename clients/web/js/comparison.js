// The built-in pipelines' statistics side by side.
import { createBar, createButton, createHtml, getById } from "./dom.js";
import { formatCount, formatSize } from "./format.js";
import { BUILT_IN_PIPELINES } from "./pipeline-selector.js";
import { createResult } from "./result.js";
/** @import { Daemon, Source } from "./daemon.js" */

/** @typedef {{ pipeline: string, stats?: Stats, problem?: string }} Column */

const ROWS = /** @type {const} */ ([
  ["allocs", "Allocations", formatCount],
  ["copies", "Copies", formatCount],
  ["copied_bytes", "Copied", formatSize],
  ["peak_bytes", "Peak", formatSize],
]);

/**
 * @param {Daemon} daemon
 * @param {Source} source
 * @param {{ pipeline: string, stats: Stats }} chosen whose statistics are already computed
 * @param {string} dimensions
 * @param {AbortSignal} signal
 * @returns {Promise<Column[]>} with a last column for the chosen pipeline, if it is not built in
 */
export function comparePipelines(daemon, source, chosen, dimensions, signal) {
  const columns = [...new Set([...BUILT_IN_PIPELINES, chosen.pipeline])].map(async (pipeline) => {
    if (pipeline === chosen.pipeline) return chosen;
    const reply = await daemon.compile(source, { pipeline, output: "none", report: "stats", dimensions }, signal);
    const problem = reply.diagnostics.find(({ severity }) => severity === "error")?.message;
    return { pipeline, stats: createResult(reply)?.stats, problem };
  });
  return Promise.all(columns);
}

/**
 * @param {Column[]} columns
 * @param {(typeof ROWS)[number]} row
 */
function createStatisticCells(columns, [key, , text]) {
  const bufferized = columns.filter(({ stats }) => !stats?.has_tensors);
  const known = bufferized.map(({ stats }) => stats?.[key]).filter((value) => typeof value === "number");
  const [minimum, maximum] = [Math.min(...known), Math.max(...known)];
  return columns.map(({ stats, problem = "" }) => {
    if (!stats) return createHtml("td", { class: "failed", title: problem }, "failed", createBar(0));
    if (stats.has_tensors)
      return createHtml("td", { class: "unknown", title: "The output has tensors" }, "tensors", createBar(0));
    const value = stats[key];
    if (value === null)
      return createHtml("td", { class: "unknown", title: "It depends on the run" }, text(value), createBar(0));
    const attributes = { class: value === minimum && minimum < maximum ? "best" : "", title: formatCount(value) };
    return createHtml("td", attributes, text(value), createBar(value && value / maximum));
  });
}

export class Comparison {
  #table = getById("statistics", HTMLTableElement);
  #onSelect;

  /** @param {(pipeline: string) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
  }

  /**
   * @param {Column[]} columns
   * @param {string} chosen
   */
  show(columns, chosen) {
    const hadFocus = this.#table.contains(document.activeElement);
    const heads = columns.map(({ pipeline }) => {
      const isBuiltIn = BUILT_IN_PIPELINES.includes(pipeline);
      const selectPipeline = () => isBuiltIn && this.#onSelect(pipeline);
      return createButton(
        { "aria-pressed": String(pipeline === chosen) },
        selectPipeline,
        isBuiltIn ? pipeline : "yours",
      );
    });
    this.#table.replaceChildren(
      createHtml("tr", {}, createHtml("td"), ...heads.map((head) => createHtml("th", { scope: "col" }, head))),
      ...ROWS.map((row) =>
        createHtml("tr", {}, createHtml("th", { scope: "row" }, row[1]), ...createStatisticCells(columns, row)),
      ),
    );
    if (hadFocus) heads.find((head) => head.ariaPressed === "true")?.focus();
  }
}
