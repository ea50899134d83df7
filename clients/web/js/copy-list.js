// The ranked list of copies. The chosen row opens, to step through its repeats and to visit their sites.
import { getCauseLabels } from "./causes.js";
import { rankCopies } from "./copy-groups.js";
import { createBar, createButton, createHtml, getById } from "./dom.js";
import { formatCount, formatLocation, formatSize } from "./format.js";
import { addRowKeys, setTabStop } from "./row-keys.js";
/** @import { CopyGroup } from "./copy-groups.js" */
/** @import { SourcePane } from "./source-pane.js" */

const ROWS_AT_A_TIME = 50;

/**
 * @param {CopyGroup} group
 * @param {CopyRecord} copy the group's representative
 * @param {number} maxWeight
 */
function createRowContents({ copies, bytes, weight }, copy, maxWeight) {
  const { kind, message } = copy.cause;
  const repeats = [copies.length > 1 ? `${formatCount(copies.length)} locations` : formatLocation(copy)];
  if (copy.times !== 1) repeats.push(`${formatSize(copy.bytes)} × ${formatCount(copy.times)} runs`);
  return [
    createHtml("span", { class: "size" }, formatSize(bytes), createBar(bytes === null ? 0 : weight / maxWeight)),
    createHtml(
      "span",
      { class: "what" },
      createHtml("b", {}, kind),
      " ",
      createHtml("span", { class: "location" }, repeats.join(" · ")),
    ),
    createHtml("span", { class: "message" }, message),
  ];
}

export class CopyList {
  #list = getById("copies", HTMLOListElement);
  #more = getById("more-copies", HTMLButtonElement);
  #pane;
  #onSelect;
  /** @type {CopyGroup[]} */
  #groups = [];

  /**
   * @param {SourcePane} pane
   * @param {() => void} onSelect
   */
  constructor(pane, onSelect) {
    this.#pane = pane;
    this.#onSelect = onSelect;
    addRowKeys(this.#list);
    this.#more.addEventListener("click", () => this.#addRows()[0].querySelector("button")?.focus());
  }

  /**
   * @param {CopyRecord[]} copies
   * @param {Stats} stats
   */
  show(copies, stats) {
    this.#groups = rankCopies(copies);
    this.#list.replaceChildren();
    this.#addRows();
    getById("no-copies", HTMLElement).hidden = copies.length > 0;
    const note = `${formatCount(copies.length)} in the output, total ${formatSize(stats.copied_bytes)}`;
    getById("copies-note", HTMLElement).textContent = copies.length ? note : "";
  }

  close() {
    this.#list.querySelector(".sites")?.remove();
    this.#list.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
  }

  #addRows() {
    const shown = this.#list.children.length;
    const items = this.#groups.slice(shown, shown + ROWS_AT_A_TIME).map((group) => {
      const contents = createRowContents(group, group.copies[0], this.#groups[0].weight || 1);
      const row = createButton({ class: "row", "aria-expanded": "false" }, () => this.#toggle(row, group), ...contents);
      return createHtml("li", {}, row);
    });
    this.#list.append(...items);
    this.#more.hidden = this.#list.children.length === this.#groups.length;
    setTabStop(this.#list);
    return items;
  }

  /**
   * @param {HTMLElement} row
   * @param {CopyGroup} group
   */
  #toggle(row, group) {
    const wasOpen = row.ariaExpanded === "true";
    this.close();
    this.#onSelect();
    if (wasOpen) this.#pane.clearExplanation();
    else this.#open(row, group);
  }

  /**
   * @param {HTMLElement} row
   * @param {CopyGroup} group
   */
  #open(row, group) {
    const { copies } = group;
    const [sites, position] = [createHtml("span"), createHtml("span")];
    let index = 0;
    const stepBy = (/** @type {number} */ by) => {
      index = (index + by + copies.length) % copies.length;
      position.textContent = `${formatCount(index + 1)} of ${formatCount(copies.length)}`;
      row.replaceChildren(...createRowContents(group, copies[index], this.#groups[0].weight || 1));
      sites.replaceChildren(...this.#explain(copies[index]));
    };
    const stepper = createHtml(
      "span",
      { class: "stepper" },
      createButton({ "aria-label": "Previous location" }, () => stepBy(-1), "‹"),
      position,
      createButton({ "aria-label": "Next location" }, () => stepBy(1), "›"),
    );
    row.ariaExpanded = "true";
    row.after(createHtml("div", { class: "sites" }, sites, copies.length > 1 ? stepper : ""));
    stepBy(0);
    row.parentElement?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Marks the copy's sites in the source.
   * @param {CopyRecord} copy
   * @returns {HTMLElement[]} a button for each
   */
  #explain(copy) {
    const labels = getCauseLabels(copy, "copy");
    this.#pane.explain(copy, labels);
    return labels.map(({ location, kind }) =>
      createButton(
        { class: kind },
        () => this.#pane.goTo(location),
        createHtml("b", {}, kind),
        " ",
        formatLocation(location),
      ),
    );
  }
}
