// Groups the copies that repeat, as those of a model's layers do, and ranks them as `bufctl explain` does.
import { combineStatistics } from "./result.js";

/** @typedef {{ copies: CopyRecord[], bytes: Statistic, weight: number }} CopyGroup */

/** @param {CopyRecord} copy */
function getWeight(copy) {
  return copy.total_bytes ?? copy.total_bytes_known ?? 0;
}

/** @param {CopyRecord} copy */
function getGroupKey(copy) {
  const { kind, subject, write, read } = copy.cause;
  return JSON.stringify([copy.total_bytes, getWeight(copy), copy.op, kind, subject?.op, write?.op, read?.op]);
}

/**
 * @param {CopyRecord[]} copies
 * @returns {CopyGroup[]} in descending order of weight
 */
export function rankCopies(copies) {
  const groups = [...Map.groupBy(copies, getGroupKey).values()].map((repeats) => ({
    copies: repeats,
    bytes: combineStatistics(repeats.map((copy) => copy.total_bytes)),
    weight: repeats.length * getWeight(repeats[0]),
  }));
  return groups.sort((a, b) => b.weight - a.weight);
}
