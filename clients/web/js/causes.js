// Reads the cause of a copy or a buffer.
/** @import { Label } from "./source-pane.js" */

const VERBS = /** @type {const} */ ([
  ["definition", "is defined here"],
  ["write", "is written here"],
  ["read", "is still read here"],
]);

/**
 * @param {CopyRecord} record
 * @param {string} kind of the label on the op itself, which is left out where the write or the read has one
 * @returns {Label[]}
 */
export function getCauseLabels(record, kind) {
  const { cause } = record;
  const labels = VERBS.flatMap(([role, verb]) => {
    const site = cause[role];
    return site ? [{ location: site, kind: role, text: `${site.value ?? "it"} ${verb}` }] : [];
  });
  const isLabelled = labels.some(
    ({ location }) => location.line === record.line && location.pointer === record.pointer,
  );
  return isLabelled ? labels : [...labels, { location: record, kind, text: cause.message }];
}
