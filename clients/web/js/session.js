// Decides which source and pipeline the page shows, and never discards an edit without asking.
import { DebouncedTask } from "./debounced-task.js";
import { getById } from "./dom.js";
import { Inputs } from "./inputs.js";
import { SavedWork } from "./saved-work.js";
import { setUpSharing, takeLinkedWork } from "./share-link.js";
/** @import { PipelineSelector } from "./pipeline-selector.js" */
/** @import { Work } from "./saved-work.js" */
/** @import { Document, SourcePane } from "./source-pane.js" */

const SAVE_DELAY_MS = 300;

/** @param {string} message empty to hide the notice */
function showNotice(message) {
  getById("notice", HTMLElement).textContent = message;
}

export class Session {
  #source;
  #pipeline;
  #savedWork = new SavedWork();
  #inputs = new Inputs((loaded) => this.#replaceSource(loaded), showNotice);
  #saves = new DebouncedTask(async () => {
    if (await this.#savedWork.save(this.#work)) return;
    showNotice("the browser cannot store this source, so a reload would lose it; download it under Share");
  });

  /**
   * @param {SourcePane} source
   * @param {PipelineSelector} pipeline
   */
  constructor(source, pipeline) {
    this.#source = source;
    this.#pipeline = pipeline;
    setUpSharing(() => this.#work);
  }

  /** @returns {Work} */
  get #work() {
    return { ...this.#source.document, ...this.#pipeline.selection };
  }

  /** Restores the saved work or loads the first example, and then opens the link in the address, if any. */
  async start() {
    const saved = await this.#savedWork.load().catch((error) => {
      showNotice(`cannot restore the source: ${error.message}`);
    });
    if (saved) {
      this.#pipeline.restore(saved);
      this.#source.load(saved);
    }
    if (!(await this.#openLink()) && !saved) this.#inputs.loadFirstExample();
    addEventListener("hashchange", () => this.#openLink());
    addEventListener("beforeunload", (event) => this.#savedWork.saveNow(this.#work) || event.preventDefault());
  }

  /** Call this after each change of the source or the pipeline. */
  recordChange() {
    this.#inputs.selectExample(this.#source.exampleName);
    this.#saves.run(SAVE_DELAY_MS);
  }

  async #openLink() {
    const work = await takeLinkedWork().catch((error) => showNotice(error.message));
    if (!work || !this.#replaceSource(work)) return false;
    this.#pipeline.restore(work);
    return true;
  }

  /** @param {Document} loaded */
  #replaceSource(loaded) {
    const { text, isEdited } = this.#source.document;
    if (isEdited && text.trim() && !confirm(`Replace your edited program with ${loaded.filename || "the link's"}?`)) {
      return false;
    }
    if (text) showNotice("");
    this.#source.load(loaded);
    return true;
  }
}
