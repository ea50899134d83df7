// The statistics of a program with dynamic shapes, as formulas over its dimensions.
import { createHtml, getById } from "./dom.js";
import { formatSize } from "./format.js";

const ROWS = /** @type {const} */ ([
  ["copied_bytes", "Copied"],
  ["peak_bytes", "Peak"],
]);

/** @param {Stats} stats */
export function showFormulas(stats) {
  const lines = ROWS.flatMap(([key, label]) => {
    const [formula, maximum] = [stats[`${key}_formula`], stats[`${key}_max`]];
    if (formula === undefined) return [];
    const relation = stats[`${key}_is_bound`] ? "≤" : "=";
    const limit = maximum === undefined ? "" : `, at most ${formatSize(maximum)}`;
    return [createHtml("p", {}, `${label} ${relation} `, createHtml("code", {}, formula), ` B${limit}`)];
  });
  getById("formulas", HTMLElement).replaceChildren(...lines);
}
