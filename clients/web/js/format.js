// Formats statistics and source locations, with the units of `bufctl explain`.

const UNKNOWN = "unknown";
const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const integers = new Intl.NumberFormat("en");

/** @param {Statistic} count */
export function formatCount(count) {
  return count === null ? UNKNOWN : integers.format(count);
}

/** @param {Statistic} bytes */
export function formatSize(bytes) {
  if (bytes === null) return UNKNOWN;
  let unit = 0;
  while (bytes >= 1024 ** (unit + 1)) unit++;
  const amount = bytes / 1024 ** unit;
  return `${amount.toFixed(unit && amount < 100 ? 1 : 0)} ${UNITS[unit]}`;
}

/** @param {SourceLocation} location */
export function formatLocation(location) {
  return location.line ? `${location.line}:${location.column}` : (location.pointer ?? "");
}
