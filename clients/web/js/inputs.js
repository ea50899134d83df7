// Where a source comes from, other than the keyboard: an example, the file picker, or a drop.
import { getById } from "./dom.js";
import { formatSize } from "./format.js";
/** @import { Document } from "./source-pane.js" */

/** The editor holds all of the text, and sends all of it after each edit. */
export const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

export class Inputs {
  #onSource;
  #onError;
  #example = getById("example", HTMLSelectElement);
  /** The selector names the example that is loaded, not one that was only requested. */
  #loadedExample = "";
  /** Counts loads, so that a slow one cannot replace a later one. */
  #loadCount = 0;

  /**
   * @param {(loaded: Document) => void} onSource
   * @param {(message: string) => void} onError
   */
  constructor(onSource, onError) {
    this.#onSource = onSource;
    this.#onError = onError;
    this.#example.addEventListener("change", () => this.#loadExample(this.#example.value));
    const picker = getById("file", HTMLInputElement);
    getById("open", HTMLButtonElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#loadFile(picker.files?.[0]);
      picker.value = "";
    });
    this.#acceptDrops();
  }

  loadFirstExample() {
    this.#loadExample(this.#example.options[1].value);
  }

  /** @param {string} filename empty if the source is not an unedited example */
  selectExample(filename) {
    this.#example.value = this.#loadedExample = filename;
  }

  /** @param {string} filename */
  #loadExample(filename) {
    this.#example.value = this.#loadedExample;
    this.#load(filename, true, async () => {
      const response = await fetch(`examples/${filename}`);
      if (!response.ok) throw new Error(response.statusText);
      return response.text();
    });
  }

  /** @param {File | undefined} file */
  #loadFile(file) {
    if (!file) return;
    if (file.size > MAX_SOURCE_BYTES) {
      this.#onError(`${file.name} is over the page's limit of ${formatSize(MAX_SOURCE_BYTES)}; use bufctl explain`);
      return;
    }
    this.#load(file.name, false, () => file.text());
  }

  /**
   * @param {string} filename
   * @param {boolean} isExample
   * @param {() => Promise<string>} read
   */
  async #load(filename, isExample, read) {
    const load = ++this.#loadCount;
    const text = await read().catch(() => null);
    if (load !== this.#loadCount) return;
    if (text === null) this.#onError(`cannot read ${filename}`);
    else this.#onSource({ text, filename, isExample, isEdited: false });
  }

  /** Events are captured, or the editor would insert the file at the pointer. */
  #acceptDrops() {
    /** @param {DragEvent} event */
    const handleDrag = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") this.#loadFile(event.dataTransfer.files[0]);
    };
    addEventListener("dragover", handleDrag, true);
    addEventListener("dragleave", handleDrag, true);
    addEventListener("drop", handleDrag, true);
  }
}
