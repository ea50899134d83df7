// Builds elements. Strings only ever become text nodes and attribute values, so no name can turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function createHtml(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function createSvg(tag, attributes = {}, ...children) {
  return populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function createButton(attributes, onClick, ...children) {
  const node = createHtml("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** @param {number} share of the full width, from 0 to 1 */
export function createBar(share) {
  const node = createHtml("span", { class: "bar" });
  node.style.setProperty("--share", String(share));
  return node;
}

/**
 * An element of index.html.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function getById(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new TypeError(`#${id} is no ${type.name}`);
  return node;
}

/**
 * @param {string} filename
 * @param {string} text
 */
export function downloadText(filename, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  createHtml("a", { href, download: filename }).click();
  URL.revokeObjectURL(href);
}
