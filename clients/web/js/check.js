// Runs the check on the current source and pipeline. The dialog is modal, so neither can change under its result.
import { getById } from "./dom.js";

/** @param {Reply} reply */
function getSummaries({ report }) {
  const parts = report && "parts" in report ? report.parts : [report];
  return parts.flatMap((part) => part?.check ?? []);
}

/** @param {Reply} reply */
function showReply(reply) {
  const summaries = getSummaries(reply);
  const isViolated = summaries.some(({ status }) => status === "violated");
  getById("check-title", HTMLElement).textContent = reply.ok ? "Passed" : isViolated ? "Violation" : "Not checked";
  const coverage = summaries.flatMap(({ functions }) => functions).flatMap((each) => [
    `@${each.name}: ${each.status}`,
    each.checked && `  checked: ${each.checked}`,
    each.not_checked && `  not checked: ${each.not_checked}`,
  ]);
  const messages = reply.diagnostics.map(({ rendered, message }) => rendered ?? message);
  getById("check-details", HTMLElement).textContent = [...coverage, ...messages].filter(Boolean).join("\n");
}

/** @param {(signal: AbortSignal) => Promise<Reply>} requestCheck */
export function setUpCheck(requestCheck) {
  const dialog = getById("check-dialog", HTMLDialogElement);
  getById("check", HTMLButtonElement).addEventListener("click", async () => {
    const controller = new AbortController();
    dialog.addEventListener("close", () => controller.abort(), { once: true });
    getById("check-title", HTMLElement).textContent = "Checking…";
    getById("check-details", HTMLElement).textContent = "";
    dialog.showModal();
    const reply = await requestCheck(controller.signal);
    if (!controller.signal.aborted) showReply(reply);
  });
}
