// Pages are built from elements and text nodes, never from markup, so no name can become HTML.

/** @typedef {Node | string | number | false | null | undefined | Child[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Props */

const HANDLERS = ["onclick", "onchange", "oninput", "onsubmit"];

/** @type {Element | null} The rows that the render under way must not add to, remove or reorder. */
let heldList = null;

/**
 * Makes an HTML element. A `data-key` keeps a row the same element when the rows around it change.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Props} props
 * @param {Child[]} children
 */
export function h(tag, props = {}, ...children) {
  return fill(document.createElement(tag), props, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Props} props
 * @param {Child[]} children
 */
export function svg(tag, props = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Makes `parent` hold `content`, changing only what differs, so that a live page keeps the
 * keyboard's focus, the selection and whatever is being typed.
 * @param {Element} parent
 * @param {Child} content
 */
export function render(parent, content) {
  patchChildren(parent, nodesOf(content));
}

/**
 * Renders a live page without moving what is about to be clicked. A list that the pointer or the
 * keyboard is in keeps its rows, and the window scrolls to make up for changes above it.
 * @param {Element} parent
 * @param {Child} content
 */
export function renderSteadily(parent, content) {
  // On a touch screen, whatever was tapped last counts as hovered for good.
  const hasMouse = matchMedia("(hover: hover)").matches;
  const hovered = hasMouse && parent.querySelector(".scroll:hover, .queue:hover");
  const list = hovered || parent.querySelector(".scroll:has(:focus-visible)");
  const top = list?.getBoundingClientRect().top ?? 0;
  heldList = list?.querySelector("tbody") ?? null;
  render(parent, content);
  heldList = null;
  if (list?.isConnected) scrollBy(0, list.getBoundingClientRect().top - top);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Props} props
 * @param {Child[]} children
 */
function fill(element, props, children) {
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [document.createTextNode(String(child))] : [];
}

/** @param {Node} node */
function identity(node) {
  const key = node instanceof Element && (node.getAttribute("data-key") ?? node.classList[0]);
  return `${node.nodeName} ${key}`;
}

/**
 * @param {Node} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const alike = spare.get(identity(node));
    if (alike) alike.push(node);
    else spare.set(identity(node), [node]);
  }
  const nodes = wanted.map((node) => {
    const old = spare.get(identity(node))?.shift();
    return old ? patch(old, node) : node;
  });
  for (const node of [...spare.values()].flat()) node.remove();

  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * Updates the rows that are there. One that has left the list is greyed out, and cannot be used.
 * @param {Element} rows
 * @param {Element} wanted
 */
function patchInPlace(rows, wanted) {
  const newer = [...wanted.querySelectorAll("tbody > tr")];
  const byIdentity = new Map(newer.map((row) => [identity(row), row]));
  for (const row of rows.children) {
    const same = byIdentity.get(identity(row));
    if (same) patch(row, same);
    else row.setAttribute("inert", "");
  }
  const [shown, due] = [[...rows.children], newer].map((each) => each.map(identity).join());
  rows.closest(".scroll")?.toggleAttribute("data-paused", shown !== due);
}

/**
 * @param {Node} old
 * @param {Node} wanted
 */
function patch(old, wanted) {
  if (old instanceof Element && wanted instanceof Element) {
    for (const name of old.getAttributeNames()) {
      if (!wanted.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(wanted, name));
    if (heldList && old === heldList.closest(".scroll")) patchInPlace(heldList, wanted);
    else patchChildren(old, [...wanted.childNodes]);
  } else if (old.nodeValue !== wanted.nodeValue) {
    old.nodeValue = wanted.nodeValue;
  }
  return old;
}
