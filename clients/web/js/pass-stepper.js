// Steps through the IR after each pass. The dumps are large, so they are requested only while the stepper is open.
import { createHtml, getById } from "./dom.js";

export class PassStepper {
  #toggle = getById("show-passes", HTMLButtonElement);
  #selector = getById("pass", HTMLSelectElement);
  #onChange;
  /** @type {IrDump[]} */
  #dumps = [];

  /**
   * @param {() => void} onToggle
   * @param {() => void} onChange
   */
  constructor(onToggle, onChange) {
    this.#onChange = onChange;
    this.#toggle.addEventListener("click", () => {
      this.#toggle.ariaPressed = String(!this.isOpen);
      getById("pass-stepper", HTMLElement).hidden = !this.isOpen;
      onToggle();
    });
    this.#selector.addEventListener("change", onChange);
    getById("previous-pass", HTMLButtonElement).addEventListener("click", () => this.#moveSelection(-1));
    getById("next-pass", HTMLButtonElement).addEventListener("click", () => this.#moveSelection(1));
  }

  get isOpen() {
    return this.#toggle.ariaPressed === "true";
  }

  /** Undefined while the final output is selected. */
  get selectedDump() {
    return this.isOpen ? this.#dumps.at(this.#selector.selectedIndex) : undefined;
  }

  /**
   * Keeps the selected pass if the pipeline still has it at the same index.
   * @param {IrDump[]} dumps
   */
  show(dumps) {
    const index = this.#selector.selectedIndex;
    const isKept = this.selectedDump && this.selectedDump.pass === dumps[index]?.pass;
    this.#dumps = dumps;
    const labels = dumps.map(({ pass, module }, i) => {
      return `${i + 1}. ${pass}${module === dumps[i - 1]?.module ? " (no change)" : ""}`;
    });
    this.#selector.replaceChildren(...[...labels, "Final output"].map((label) => createHtml("option", {}, label)));
    this.#selector.selectedIndex = isKept ? index : dumps.length;
  }

  /** @param {number} offset */
  #moveSelection(offset) {
    this.#selector.selectedIndex = Math.min(Math.max(this.#selector.selectedIndex + offset, 0), this.#dumps.length);
    this.#onChange();
  }
}
