// Keeps the tab's source and pipeline across reloads. Session storage is synchronous, so it also catches the last
// keystroke, but it holds only a few megabytes. A larger source goes to IndexedDB.
import { loadSetting, saveSetting } from "./storage.js";

/** @typedef {{ text: string, filename: string, isEdited: boolean, pipeline: string, passes: string }} Work */

const STORE = "sources";
const MAX_SESSION_LENGTH = 1 << 20;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function waitForRequest(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function openStore(mode) {
  const request = indexedDB.open("bufd");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return (await waitForRequest(request)).transaction(STORE, mode).objectStore(STORE);
}

export class SavedWork {
  /** The creation time comes first, so that expired records are a key range. A duplicated tab gets its own key. */
  #key = [Date.now(), Math.random()];
  /** @type {{ text: string, key: number[] } | undefined} the text that IndexedDB has */
  #stored;

  /** @returns {Promise<Work | null>} rejects if a large source is no longer stored */
  async load() {
    const work = JSON.parse(loadSetting("sessionStorage", "work") ?? "null");
    if (!work?.key) return work;
    const text = await waitForRequest((await openStore("readonly")).get(work.key));
    if (text === undefined) throw new Error("the browser has deleted it");
    this.#stored = { text, key: work.key };
    return { ...work, text };
  }

  /**
   * Saves whatever can be saved without waiting, and returns whether that was everything.
   * @param {Work} work
   */
  saveNow(work) {
    if (work.text.length <= MAX_SESSION_LENGTH) return saveSetting("sessionStorage", "work", JSON.stringify(work));
    if (work.text !== this.#stored?.text) return false;
    return saveSetting("sessionStorage", "work", JSON.stringify({ ...work, text: "", key: this.#stored.key }));
  }

  /**
   * @param {Work} work
   * @returns {Promise<boolean>} false if the browser's storage is full or disabled
   */
  async save(work) {
    if (this.saveNow(work)) return true;
    try {
      const store = await openStore("readwrite");
      store.delete(IDBKeyRange.upperBound([Date.now() - MAX_AGE_MS]));
      store.put(work.text, this.#key);
      await new Promise((resolve, reject) => {
        store.transaction.oncomplete = resolve;
        store.transaction.onabort = reject;
      });
    } catch {
      return false;
    }
    this.#stored = { text: work.text, key: this.#key };
    return this.saveNow(work);
  }
}
