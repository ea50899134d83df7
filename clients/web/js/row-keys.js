// Makes a list a single tab stop. The arrow keys, Home and End move among its `.row` buttons.

/** @param {HTMLElement} list */
function getRows(list) {
  return [...list.querySelectorAll("button")].filter((button) => button.classList.contains("row"));
}

/**
 * @param {HTMLElement} list
 * @param {EventTarget | null} [stop] by default the first row
 */
export function setTabStop(list, stop) {
  getRows(list).forEach((row, index) => (row.tabIndex = (stop ? row === stop : index === 0) ? 0 : -1));
}

/** @param {HTMLElement} list */
export function addRowKeys(list) {
  list.addEventListener("focusin", ({ target }) => {
    if (getRows(list).some((row) => row === target)) setTabStop(list, target);
  });
  list.addEventListener("keydown", (event) => {
    const rows = getRows(list);
    const at = rows.findIndex((row) => row.tabIndex === 0);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    rows[to]?.focus();
  });
}
