// What the source and the output have in common: a CodeMirror for MLIR, and layers of marks on it.
import "./mlir-mode.js";

/**
 * @param {HTMLElement} parent
 * @param {CodeMirror.EditorConfiguration} options
 */
export function createEditor(parent, options) {
  const editor = CodeMirror(parent, {
    mode: "mlir",
    theme: "bufd",
    lineNumbers: true,
    coverGutterNextToScrollbar: true,
    matchBrackets: true,
    // A model's signature or a constant can fill a line with thousands of tokens.
    maxHighlightLength: 1000,
    // Tab moves the focus, so the editor is not a keyboard trap.
    extraKeys: { Tab: false, "Shift-Tab": false, "Ctrl-F": "findPersistent", "Cmd-F": "findPersistent" },
    ...options,
  });
  new ResizeObserver(() => editor.refresh()).observe(parent);
  return editor;
}

/**
 * Scrolls some lines to the middle, unless they are in view or do not fit.
 * @param {CodeMirror.Editor} editor
 * @param {number} first from 0
 * @param {number} last
 */
export function revealLines(editor, first, last = first) {
  const { top, clientHeight } = editor.getScrollInfo();
  const from = editor.heightAtLine(first, "local");
  const to = editor.heightAtLine(last + 1, "local") + editor.defaultTextHeight();
  const isVisible = from >= top && to <= top + clientHeight;
  if (!isVisible && to - from <= clientHeight) editor.scrollTo(null, (from + to - clientHeight) / 2);
}

/** Marks that are removed together. They move with the text while it is edited. */
export class Layer {
  #editor;
  /** @type {(() => void)[]} */
  #removers = [];

  /** @param {CodeMirror.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * Removes the marks, and has `add` make new ones, with one redraw.
   * @param {() => void} [add]
   */
  replace(add) {
    this.#editor.operation(() => {
      for (const remove of this.#removers.splice(0)) remove();
      add?.();
    });
  }

  /**
   * @param {number} line from 0
   * @param {"background" | "gutter"} where
   * @param {string} className
   */
  markLine(line, where, className) {
    const handle = this.#editor.addLineClass(line, where, className);
    this.#removers.push(() => this.#editor.removeLineClass(handle, where, className));
  }

  /**
   * @param {CodeMirror.Position} from
   * @param {CodeMirror.Position} to
   * @param {string} className
   */
  markText(from, to, className) {
    const mark = this.#editor.markText(from, to, { className });
    this.#removers.push(() => mark.clear());
  }

  /**
   * @param {number} line from 0
   * @param {HTMLElement} node
   */
  addBelow(line, node) {
    const widget = this.#editor.addLineWidget(line, node, { noHScroll: true, handleMouseEvents: true });
    this.#removers.push(() => widget.clear());
  }
}
