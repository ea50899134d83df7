// The light or dark theme. The style sheets give both colours with light-dark().
import { getById } from "./dom.js";
import { loadSetting, saveSetting } from "./storage.js";

export function setUpTheme() {
  const choice = getById("theme", HTMLSelectElement);
  const applyTheme = () => (document.documentElement.style.colorScheme = choice.value);
  choice.value = loadSetting("localStorage", "theme") ?? choice.value;
  choice.addEventListener("change", () => {
    saveSetting("localStorage", "theme", choice.value);
    applyTheme();
  });
  applyTheme();
}
