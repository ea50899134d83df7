// A debounced task: scheduling a run cancels the previous one.

export class DebouncedTask {
  #task;
  #timer = 0;
  #controller = new AbortController();

  /** @param {(signal: AbortSignal) => Promise<void>} task */
  constructor(task) {
    this.#task = task;
  }

  /**
   * Aborts the current run immediately, which also frees the daemon's worker.
   * @param {number} delay in milliseconds, within which a later call supersedes this one
   */
  run(delay = 0) {
    clearTimeout(this.#timer);
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#timer = setTimeout(this.#task, delay, this.#controller.signal);
  }
}
