// Building elements. Strings only ever become text nodes, so stored text cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

// Control characters and direction overrides could disguise what a text says.
const HIDDEN = /(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** @param {Element} parent @param {...Content} content */
export function fill(parent, ...content) {
  const leaves = content.flat(2).filter((leaf) => leaf !== false && leaf !== null && leaf !== undefined && leaf !== '');
  parent.replaceChildren();
  for (const leaf of leaves) parent.append(leaf instanceof Node ? leaf : String(leaf).replace(HIDDEN, '\ufffd'));
}

/**
 * @template {Element} Built
 * @param {Built} element @param {Attributes} attributes @param {Content[]} content
 */
function build(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {...Content} content
 */
export function h(tag, attributes = {}, ...content) {
  return build(document.createElement(tag), typeof attributes === 'string' ? { class: attributes } : attributes, content);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {...Content} content */
export function svg(tag, attributes, ...content) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);
}

/** An element of index.html. @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
