// The pipeline: one that the daemon names, or passes that the user writes out.
import { createHtml, getById } from "./dom.js";

export const BUILT_IN_PIPELINES = ["upstream", "default", "compact"];
const CUSTOM = "";

export class PipelineSelector {
  #names = getById("pipeline", HTMLSelectElement);
  #passes = getById("passes", HTMLInputElement);
  #onChange;
  /** @type {NamedPipeline[]} */
  #pipelines = BUILT_IN_PIPELINES.map((name) => ({ name }));
  #areNamesLoaded = false;

  /** @param {(typing: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#passes.value = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}";
    this.#populateOptions("default");
    this.#names.addEventListener("change", () => this.choose(this.#names.value));
    this.#passes.addEventListener("input", () => onChange(true));
  }

  get value() {
    return this.#names.value === CUSTOM ? this.#passes.value.trim() || "none" : this.#names.value;
  }

  /** `pipeline` is empty when `passes` applies. */
  get selection() {
    return { pipeline: this.#names.value, passes: this.#passes.value };
  }

  /** @param {{ pipeline: string, passes: string }} selection */
  restore({ pipeline, passes }) {
    if (passes || pipeline === CUSTOM) this.#passes.value = passes;
    this.choose(pipeline);
  }

  /** @param {string} name */
  choose(name) {
    this.#populateOptions(name);
    this.#passes.hidden = name !== CUSTOM;
    this.#onChange(false);
  }

  /** @param {string} pipeline a name, or else passes */
  chooseNameOrPasses(pipeline) {
    if (/^\w+$/.test(pipeline)) this.choose(pipeline);
    else this.restore({ pipeline: CUSTOM, passes: pipeline });
  }

  /** @param {NamedPipeline[]} pipelines */
  setPipelines(pipelines) {
    this.#pipelines = pipelines;
    this.#areNamesLoaded = true;
    this.#populateOptions(this.#names.value);
  }

  /**
   * A selected name that the daemon lacks stays selected, so the compile fails instead of using another pipeline.
   * @param {string} selected
   */
  #populateOptions(selected) {
    const isListed = selected === CUSTOM || this.#pipelines.some(({ name }) => name === selected);
    const label = this.#areNamesLoaded ? `${selected} (not on this daemon)` : selected;
    this.#names.replaceChildren(
      ...this.#pipelines.map(({ name, summary = "" }) => createHtml("option", { value: name, title: summary }, name)),
      ...(isListed ? [] : [createHtml("option", { value: selected }, label)]),
      createHtml("option", { value: CUSTOM }, "passes…"),
    );
    this.#names.value = selected;
  }
}
