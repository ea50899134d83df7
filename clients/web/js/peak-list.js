// The buffers that are live at the peak, largest first. In the plot of a large model they are too narrow to click.
import { createButton, createHtml, getById } from "./dom.js";
import { formatCount, formatLocation, formatSize } from "./format.js";
import { addRowKeys, setTabStop } from "./row-keys.js";

const PAGE_SIZE = 100;

export class PeakList {
  #list = getById("peak-buffers", HTMLOListElement);
  #onSelect;
  /** @type {BufferRecord[]} */
  buffers = [];

  /** @param {(buffer: BufferRecord) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    addRowKeys(this.#list);
  }

  /** @param {BufferRecord[]} buffers all those of one function */
  show(buffers) {
    this.buffers = buffers.filter((buffer) => buffer.live_at_peak).sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
    getById("peak-panel", HTMLElement).hidden = !this.buffers.length;
    this.#list.replaceChildren();
    this.#appendPage();
  }

  /** Returns the first new row. */
  #appendPage() {
    const first = this.#list.children.length;
    const rows = this.buffers.slice(first, first + PAGE_SIZE).map((buffer) => {
      const size = createHtml("b", {}, formatSize(buffer.bytes));
      const location = createHtml("span", { class: "location" }, formatLocation(buffer));
      return createButton(
        { class: "row", title: buffer.type ?? "" },
        () => this.#onSelect(buffer),
        size,
        " ",
        location,
      );
    });
    const remainingCount = this.buffers.length - first - rows.length;
    const showMore = () => {
      this.#list.lastChild?.remove();
      this.#appendPage().focus();
    };
    if (remainingCount) rows.push(createButton({ class: "row" }, showMore, `${formatCount(remainingCount)} more…`));
    this.#list.append(...rows.map((row) => createHtml("li", {}, row)));
    setTabStop(this.#list);
    return rows[0];
  }
}
