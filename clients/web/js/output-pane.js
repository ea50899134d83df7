// The output editor, which is read-only.
import { downloadText, getById } from "./dom.js";
import { createEditor } from "./editor.js";

export class OutputPane {
  editor = createEditor(getById("output", HTMLElement), { readOnly: true, undoDepth: 0, screenReaderLabel: "Output" });
  #text = "";
  #download = getById("download", HTMLButtonElement);
  #filename = "";

  constructor() {
    this.#download.addEventListener("click", () => downloadText(this.#filename, this.#text));
  }

  /** The text no longer belongs to the source and the pipeline, so it cannot be downloaded. */
  markOutdated() {
    this.#download.disabled = true;
    getById("output-note", HTMLElement).textContent = "out of date";
  }

  /**
   * Replaces only what lies between the first change and the last, which is quick and preserves the scroll position.
   * @param {string} text
   * @param {string} filename for a download
   * @param {string} note
   */
  show(text, filename, note) {
    this.#download.disabled = false;
    this.#filename = filename;
    getById("output-note", HTMLElement).textContent = note;
    const old = this.#text;
    if (text === old) return;
    const shorter = Math.min(old.length, text.length);
    let head = 0;
    while (head < shorter && old[head] === text[head]) head++;
    let tail = 0;
    while (head + tail < shorter && old[old.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
    const { editor } = this;
    const { left, top } = editor.getScrollInfo();
    editor.operation(() => {
      const [from, to] = [editor.posFromIndex(head), editor.posFromIndex(old.length - tail)];
      editor.replaceRange(text.slice(head, text.length - tail), from, to);
      editor.scrollTo(left, top);
    });
    this.#text = text;
  }
}
