// Maps each line of the output to the source line that it came from. The cursor in either marks both.
import { Layer, revealLines } from "./editor.js";

export class LineLinks {
  #source;
  #output;
  #sourceMarks;
  #outputMarks;
  /** @type {number[]} by output line from 0: the source line from 1, or 0 */
  #origins = [];

  /**
   * @param {CodeMirror.Editor} source
   * @param {CodeMirror.Editor} output
   */
  constructor(source, output) {
    this.#source = source;
    this.#output = output;
    this.#sourceMarks = new Layer(source);
    this.#outputMarks = new Layer(output);
    source.on("cursorActivity", () => this.#followSource());
    output.on("cursorActivity", () => output.hasFocus() && this.#followOutput());
  }

  /** @param {number[]} origins empty while the output is not that of the source */
  set(origins) {
    this.#origins = origins;
    this.#followSource();
  }

  #followSource() {
    const [first] = this.#markLinkedLines(this.#findStatementStart(this.#source.getCursor().line));
    if (first !== undefined) revealLines(this.#output, first);
  }

  #followOutput() {
    const line = (this.#origins[this.#output.getCursor().line] ?? 0) - 1;
    if (this.#markLinkedLines(line).length) revealLines(this.#source, line);
  }

  /**
   * An op's further lines are indented more than its first, and follow no opening brace.
   * @param {number} line from 0
   */
  #findStatementStart(line) {
    const getIndent = (/** @type {number} */ index) => this.#source.getLine(index).search(/\S|$/);
    const isContinuation = (/** @type {number} */ index) =>
      getIndent(index) > getIndent(index - 1) && !this.#source.getLine(index - 1).trimEnd().endsWith("{");
    while (line > 0 && isContinuation(line) && !this.#origins.includes(line + 1)) line--;
    return line;
  }

  /**
   * @param {number} line of the source, from 0; or -1
   * @returns {number[]} its lines in the output
   */
  #markLinkedLines(line) {
    /** @type {number[]} */
    const outputs = [];
    if (line >= 0) this.#origins.forEach((origin, index) => origin === line + 1 && outputs.push(index));
    this.#sourceMarks.replace(() => outputs.length && this.#sourceMarks.markLine(line, "background", "linked"));
    this.#outputMarks.replace(() => {
      for (const index of outputs) this.#outputMarks.markLine(index, "background", "linked");
    });
    return outputs;
  }
}
