// The source editor, and the labels that point into it.
import { createHtml, getById } from "./dom.js";
import { createEditor, Layer, revealLines } from "./editor.js";
/** @import { Source } from "./daemon.js" */

/** @typedef {{ location: SourceLocation, kind: string, text: string }} Label `kind` is its colour and prefix. */

/** @typedef {{ filename: string, isEdited: boolean, isExample?: boolean }} Identity which program is in the editor */
/** @typedef {Identity & { text: string }} Document */

/** Labels further to the right could be outside the viewport, so they are drawn at the left edge. */
const MAX_LABEL_INDENT = 40;

export class SourcePane {
  editor = createEditor(getById("source", HTMLElement), { screenReaderLabel: "Source" });
  #filename = getById("filename", HTMLElement);
  #diagnostics = new Layer(this.editor);
  #explanation = new Layer(this.editor);
  #copies = new Layer(this.editor);
  /** @type {Identity} */
  #identity = { filename: "", isEdited: false };
  /** @type {Map<number, Identity>} by the editor's change generation, which undo and redo restore */
  #history = new Map([[this.editor.changeGeneration(), this.#identity]]);
  #isLoading = false;

  constructor() {
    this.editor.on("beforeChange", (editor, { from, to, origin }) => {
      if (this.#isLoading || origin === "undo" || origin === "redo") return;
      const isToEnd = to.line === editor.lastLine() && to.ch === editor.getLine(to.line).length;
      const replacesAll = from.line === 0 && from.ch === 0 && isToEnd;
      this.#identity = { filename: replacesAll ? "" : this.#identity.filename, isEdited: true };
    });
    this.editor.on("change", (editor, { origin }) => {
      const generation = editor.changeGeneration();
      if (origin === "undo" || origin === "redo") {
        this.#identity = this.#history.get(generation) ?? { filename: "", isEdited: true };
      }
      this.#history.set(generation, this.#identity);
      const { filename, isEdited } = this.#identity;
      this.#filename.textContent = filename && isEdited ? `${filename} (edited)` : filename;
    });
  }

  /** @returns {Source} */
  get source() {
    return { text: this.editor.getValue(), filename: this.#identity.filename || "<input>" };
  }

  /** @returns {Document} */
  get document() {
    return { ...this.#identity, text: this.editor.getValue() };
  }

  /** Empty unless the editor has an unedited example. */
  get exampleName() {
    return this.#identity.isExample ? this.#identity.filename : "";
  }

  /** @param {Document} document */
  load({ text, filename, isEdited, isExample }) {
    this.#identity = { filename, isEdited, isExample };
    this.#isLoading = true;
    this.editor.operation(() => {
      for (const layer of [this.#diagnostics, this.#explanation, this.#copies]) layer.replace();
      this.editor.setValue(text);
    });
    this.#isLoading = false;
  }

  /**
   * Labels push lines down and the list of diagnostics shrinks the editor, so this keeps a visible cursor visible.
   * @param {Label[]} labels
   * @param {() => void} updateList
   */
  showDiagnostics(labels, updateList) {
    const { top, clientHeight } = this.editor.getScrollInfo();
    const cursor = this.editor.cursorCoords(true, "local");
    this.#show(this.#diagnostics, labels);
    updateList();
    if (!this.editor.hasFocus() || cursor.bottom < top || cursor.top > top + clientHeight) return;
    this.editor.refresh();
    this.editor.scrollIntoView(null, this.editor.defaultTextHeight());
  }

  /**
   * @param {SourceLocation} subject
   * @param {Label[]} labels which are all brought into view, if they fit
   */
  explain(subject, labels) {
    this.#show(this.#explanation, labels);
    const lines = labels.flatMap(({ location }) => (location.line ? [location.line - 1] : []));
    if (lines.length) revealLines(this.editor, Math.min(...lines), Math.max(...lines));
    this.goTo(subject);
  }

  clearExplanation() {
    this.#explanation.replace();
  }

  /** @param {SourceLocation[]} copies */
  markCopies(copies) {
    this.#copies.replace(() => {
      for (const line of new Set(copies.map((copy) => copy.line))) {
        if (line) this.#copies.markLine(line - 1, "gutter", "copies");
      }
    });
  }

  /**
   * Puts the cursor there, and leaves the focus where it is.
   * @param {SourceLocation} location
   */
  goTo(location) {
    if (!location.line) return;
    const position = this.#toEditorPosition(location);
    revealLines(this.editor, position.line);
    this.editor.setCursor(position);
  }

  /**
   * @param {Layer} layer
   * @param {Label[]} labels
   */
  #show(layer, labels) {
    layer.replace(() => {
      for (const { location, kind, text } of labels.filter((label) => label.location.line)) {
        const from = this.#toEditorPosition(location);
        const token = /^(?:"[^"]*"|[%@^#!]?[\w$.-]+|.?)/u.exec(this.editor.getLine(from.line).slice(from.ch));
        layer.markText(from, { line: from.line, ch: from.ch + (token?.[0].length ?? 0) }, `marked ${kind}`);
        const label = createHtml("div", { class: `label ${kind}` }, createHtml("b", {}, kind), " ", text);
        label.style.setProperty("--indent", String(from.ch > MAX_LABEL_INDENT ? 0 : from.ch));
        layer.addBelow(from.line, label);
      }
    });
  }

  /**
   * The daemon counts columns in UTF-8 bytes, and the editor in UTF-16 units.
   * @param {SourceLocation} location
   * @returns {CodeMirror.Position}
   */
  #toEditorPosition({ line = 1, column = 1 }) {
    const index = Math.min(line - 1, this.editor.lastLine());
    const { read } = new TextEncoder().encodeInto(this.editor.getLine(index), new Uint8Array(Math.max(column - 1, 0)));
    return { line: index, ch: read };
  }
}
