// Connects the page's components. Every change of source, pipeline or token leads to one compile, whose reply is
// passed to each panel. `data-state` on the body reports the progress:
//   compiling  what is shown belongs to an earlier source or pipeline
//   comparing  only the other pipelines' statistics are pending
//   done
//   failed     nothing compiled, and the last good result is shown dimmed
import { setUpCheck } from "./check.js";
import { comparePipelines, Comparison } from "./comparison.js";
import { CopyFixes } from "./copy-fixes.js";
import { CopyList } from "./copy-list.js";
import { Daemon } from "./daemon.js";
import { Diagnostics } from "./diagnostics.js";
import { getById } from "./dom.js";
import { formatCount } from "./format.js";
import { showFormulas } from "./formulas.js";
import { DebouncedTask } from "./debounced-task.js";
import { Lifetimes } from "./lifetimes.js";
import { LineLinks } from "./line-links.js";
import { OutputPane } from "./output-pane.js";
import { PassStepper } from "./pass-stepper.js";
import { PipelineSelector } from "./pipeline-selector.js";
import { createResult } from "./result.js";
import { Session } from "./session.js";
import { SourcePane } from "./source-pane.js";
import { setUpTheme } from "./theme.js";
import { Token } from "./token.js";
/** @import { Result } from "./result.js" */

const TYPING_PAUSE_MS = 200;
const MIN_RETRY_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 4000;
const REPORT = "stats,copies,buffers,functions,lines";

const compiles = new DebouncedTask(compileSource);
const daemon = new Daemon(new Token(reconnectDaemon));
const source = new SourcePane();
const output = new OutputPane();
const links = new LineLinks(source.editor, output.editor);
const diagnostics = new Diagnostics(source);
const pipeline = new PipelineSelector(onInputChange);
const comparison = new Comparison((name) => pipeline.choose(name));
/** @type {CopyList} */
const copies = new CopyList(source, () => lifetimes.clearSelection());
const lifetimes = new Lifetimes(source, () => copies.close());
const dimensions = getById("dimensions", HTMLInputElement);
const fixes = new CopyFixes(source, requestExplanation, (text) => pipeline.chooseNameOrPasses(text));
const passes = new PassStepper(() => scheduleCompile(), showOutput);
const session = new Session(source, pipeline);
/** @type {Result | null} of the current source and pipeline */
let currentResult = null;
let retryDelay = MIN_RETRY_DELAY_MS;

/** @param {"compiling" | "comparing" | "done" | "failed"} state */
function setState(state) {
  document.body.dataset.state = state;
}

/** @param {boolean} isTyping */
function onInputChange(isTyping) {
  session.recordChange();
  scheduleCompile(isTyping ? TYPING_PAUSE_MS : 0);
}

/** @param {number} delay in milliseconds */
function scheduleCompile(delay = 0) {
  setState("compiling");
  showStatus("Compiling…");
  currentResult = null;
  fixes.clear();
  showOutput();
  compiles.run(delay);
}

/** @param {AbortSignal} signal */
async function compileSource(signal) {
  const [input, chosen, start] = [source.source, pipeline.value, performance.now()];
  const options = { pipeline: chosen, output: "mlir", report: REPORT, dimensions: dimensions.value };
  const reply = await daemon.compile(input, passes.isOpen ? { ...options, print_ir_after: "all" } : options, signal);
  if (signal.aborted) return;
  const result = createResult(reply);
  showReplyStatus(reply, performance.now() - start);
  diagnostics.show(reply.diagnostics);
  passes.show(reply.ir_dumps ?? []);
  setState(result ? "comparing" : "failed");
  showResult(result);
  // A restart or a reload of the daemon may have changed its named pipelines.
  if (!reply.isUnavailable && (!result || retryDelay > MIN_RETRY_DELAY_MS)) loadPipelines();
  if (reply.isUnavailable) compiles.run(retryDelay);
  retryDelay = reply.isUnavailable ? Math.min(2 * retryDelay, MAX_RETRY_DELAY_MS) : MIN_RETRY_DELAY_MS;
  if (!result) return;
  const current = { pipeline: chosen, stats: result.stats };
  const columns = await comparePipelines(daemon, input, current, options.dimensions, signal);
  if (signal.aborted) return;
  comparison.show(columns, chosen);
  setState("done");
}

/**
 * @param {string} text
 * @param {boolean} isError
 */
function showStatus(text, isError = false) {
  const status = getById("status", HTMLElement);
  status.className = isError ? "error" : "";
  status.textContent = text;
}

/**
 * @param {Reply} reply
 * @param {number} milliseconds
 */
function showReplyStatus(reply, milliseconds) {
  const errorCount = reply.diagnostics.filter(({ severity }) => severity === "error").length;
  if (reply.ok) showStatus(`Compiled in ${formatCount(Math.ceil(milliseconds))} ms`);
  else if (reply.isUnavailable) showStatus("Reconnecting…", true);
  else showStatus(`${formatCount(errorCount)} ${errorCount === 1 ? "error" : "errors"}`, true);
}

/** Shows the IR after the selected pass, or else the final output. */
function showOutput() {
  const dump = document.body.dataset.state === "compiling" ? undefined : passes.selectedDump;
  document.body.classList.toggle("shows-dump", !!dump);
  if (dump) output.show(dump.module, `after-${dump.pass}.mlir`, "");
  else if (!currentResult) output.markOutdated();
  else output.show(currentResult.output, "bufferized.mlir", currentResult.stats.has_tensors ? "still has tensors" : "");
  links.set(dump ? [] : (currentResult?.lines ?? []));
}

/** @param {Result | null} result */
function showResult(result) {
  source.clearExplanation();
  source.markCopies(result?.copies ?? []);
  // The positions in an old report would point at the wrong text.
  getById("report", HTMLElement).inert = !result;
  document.body.classList.toggle("outdated", !result);
  currentResult = result;
  showOutput();
  if (!result) return;
  copies.show(result.copies, result.stats);
  lifetimes.show(result);
  showFormulas(result.stats);
}

/**
 * @param {import("./daemon.js").Source} part
 * @param {AbortSignal} signal
 */
function requestExplanation(part, signal) {
  const options = { pipeline: pipeline.value, dimensions: dimensions.value, output: "none", report: "none" };
  return daemon.compile(part, { ...options, explain: "json" }, signal);
}

async function loadPipelines() {
  const pipelines = await daemon.fetchPipelines();
  if (pipelines) pipeline.setPipelines(pipelines);
}

function reconnectDaemon() {
  loadPipelines();
  scheduleCompile();
}

source.editor.on("change", (_, { origin }) => onInputChange(origin !== "setValue"));
dimensions.addEventListener("change", () => scheduleCompile());
addEventListener(
  "keydown",
  ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && reconnectDaemon(),
);
setUpCheck((signal) => daemon.compile(source.source, { pipeline: pipeline.value, output: "none", check: "1" }, signal));
setUpTheme();
loadPipelines();
session.start();
