// Turns a reply into what the page shows. The parts of a file with `// -----` markers become one result.

/**
 * @typedef {FunctionRecord & { buffers: BufferRecord[] | null }} PlottedFunction
 *   `buffers` is null if nested modules repeat the name, which is all that ties a buffer to its function.
 * @typedef {object} Result
 * @property {string} output
 * @property {number[]} lines for each line of the output, its line in the source, or 0
 * @property {Stats} stats
 * @property {CopyRecord[]} copies
 * @property {PlottedFunction[]} functions
 */

/**
 * @param {Statistic[]} statistics
 * @param {(a: number, b: number) => number} combine
 * @returns {Statistic}
 */
export function combineStatistics(statistics, combine = (a, b) => a + b) {
  return statistics.reduce((a, b) => (a === null || b === null ? null : combine(a, b)), 0);
}

/** @param {ModuleReport} report */
function getPlottedFunctions({ functions = [], buffers = [] }) {
  const buffersOf = Map.groupBy(buffers, (buffer) => buffer.function);
  const functionsByName = Map.groupBy(functions, ({ name }) => name);
  return functions.map((record) => ({
    ...record,
    buffers: functionsByName.get(record.name)?.length === 1 ? (buffersOf.get(record.name) ?? []) : null,
  }));
}

/**
 * @param {Reply} reply
 * @returns {Result | null} null if nothing compiled
 */
export function createResult({ module = "", report }) {
  const parts = report && "parts" in report ? report.parts : [report];
  const compiled = parts.filter((part) => !!part);
  if (!compiled.length) return null;
  const stats = compiled.map((part) => part.stats);
  const markerLine = 0;
  return {
    output: module,
    lines: parts.flatMap((part) => (part?.lines ?? []).concat(markerLine)),
    stats: {
      ...(stats.length === 1 && stats[0]),
      allocs: combineStatistics(stats.map((each) => each.allocs)),
      copies: combineStatistics(stats.map((each) => each.copies)),
      copied_bytes: combineStatistics(stats.map((each) => each.copied_bytes)),
      peak_bytes: combineStatistics(stats.map((each) => each.peak_bytes), Math.max),
      has_tensors: stats.some((each) => each.has_tensors),
    },
    copies: compiled.flatMap((part) => part.copies ?? []),
    functions: compiled.flatMap(getPlottedFunctions),
  };
}
