// The bearer token: prompted for when the daemon rejects a request, and kept until the tab closes.
import { getById } from "./dom.js";
import { loadSetting, saveSetting } from "./storage.js";

export class Token {
  value = loadSetting("sessionStorage", "token") ?? "";
  #dialog = getById("token-dialog", HTMLDialogElement);
  #button = getById("ask-token", HTMLButtonElement);
  /** After the user closes the dialog, later keystrokes do not reopen it. */
  #asked = false;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const field = getById("token", HTMLInputElement);
    this.#button.addEventListener("click", () => this.#promptForToken("It is in the daemon's token file."));
    getById("token-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.value = field.value.trim();
      saveSetting("sessionStorage", "token", this.value);
      field.value = "";
      this.#asked = false;
      this.#dialog.close();
      onChange();
    });
  }

  recordRejection() {
    this.#button.hidden = false;
    const note = this.value ? "That token was rejected." : "It is kept until this tab closes.";
    if (!this.#asked) this.#promptForToken(note);
  }

  /** @param {string} note */
  #promptForToken(note) {
    this.#asked = true;
    getById("token-note", HTMLElement).textContent = note;
    this.#dialog.showModal();
  }
}
