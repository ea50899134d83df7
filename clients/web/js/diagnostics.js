// Errors and warnings: labels in the source, and a list below it that also has those without a position.
import { createButton, createHtml, getById } from "./dom.js";
import { formatCount, formatLocation } from "./format.js";
import { addRowKeys, setTabStop } from "./row-keys.js";
/** @import { SourcePane } from "./source-pane.js" */

const MAX_SHOWN_COUNT = 100;

export class Diagnostics {
  #list = getById("diagnostics", HTMLOListElement);
  #pane;

  /** @param {SourcePane} pane */
  constructor(pane) {
    this.#pane = pane;
    addRowKeys(this.#list);
  }

  /** @param {Diagnostic[]} diagnostics */
  show(diagnostics) {
    const errorsFirst = diagnostics.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    const labels = errorsFirst
      .slice(0, MAX_SHOWN_COUNT)
      .flatMap((diagnostic) => [
        { location: diagnostic, kind: diagnostic.severity, text: diagnostic.message },
        ...diagnostic.notes.map((note) => ({ location: note, kind: "note", text: note.message })),
      ]);
    this.#pane.showDiagnostics(labels, () => this.#showList(labels, diagnostics.length - MAX_SHOWN_COUNT));
  }

  /**
   * @param {import("./source-pane.js").Label[]} labels
   * @param {number} hiddenCount
   */
  #showList(labels, hiddenCount) {
    this.#list.hidden = !labels.length;
    this.#list.replaceChildren(...labels.map((label) => createHtml("li", {}, this.#createRow(label))));
    if (hiddenCount > 0)
      this.#list.append(createHtml("li", { class: "empty" }, `and ${formatCount(hiddenCount)} more`));
    setTabStop(this.#list);
  }

  /** @param {import("./source-pane.js").Label} label */
  #createRow({ location, kind, text }) {
    const goToLocation = () => {
      this.#pane.goTo(location);
      if (location.line) this.#pane.editor.focus();
    };
    const where = createHtml("span", { class: "location" }, formatLocation(location));
    return createButton({ class: `row ${kind}` }, goToLocation, createHtml("b", {}, kind), " ", where, " ", text);
  }
}
