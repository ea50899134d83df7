// Persists settings across reloads. If storage is disabled or full, the setting is not saved.

/** @typedef {"localStorage" | "sessionStorage"} Store */

/**
 * @param {Store} store
 * @param {string} key
 */
export function loadSetting(store, key) {
  try {
    return window[store].getItem(`bufd.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {Store} store
 * @param {string} key
 * @param {string} value
 * @returns {boolean} whether it was saved
 */
export function saveSetting(store, key, value) {
  try {
    window[store].setItem(`bufd.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
