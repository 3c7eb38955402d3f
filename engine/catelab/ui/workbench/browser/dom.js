// Users' text only ever goes into text nodes and attributes, never into markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("button.chip.new", {title, onclick}, "text")`. Children that are null, false or "" are left out. */
export const h = (name, ...rest) => fill(name, (tag) => document.createElement(tag || "div"), rest);
export const svg = (name, ...rest) => fill(name, (tag) => document.createElementNS(SVG, tag), rest);

function fill(name, create, rest) {
  const [tag, ...classes] = name.split(".");
  const element = create(tag);
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.type = "button";
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [attribute, value] of Object.entries(attributes)) {
    if (attribute.startsWith("on")) element.addEventListener(attribute.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(attribute, value === true ? "" : value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
const drawnFrom = new WeakMap();

/** Rebuild an element's children only if what they follow from has changed, so that hover and focus last. */
export function redraw(element, inputs, make) {
  const signature = JSON.stringify(inputs);
  if (drawnFrom.get(element) === signature) return;
  drawnFrom.set(element, signature);
  element.replaceChildren(...present([make()]));
}

/** Make these the element's children, without moving those that are in place: a move would lose the focus. */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null),
  );
}

export const button = (text, onclick, classes = "", title = null) => h(`button${classes}`, { onclick, title }, text);

/** A button with only a sign on it, and so with a name for those who can't see it. */
export const sign = (text, name, onclick, classes = "") =>
  h(`button.sign${classes}`, { onclick, title: name, "aria-label": name }, text);

export function menu(name, options, chosen, choose, title = name) {
  const entries = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { "aria-label": name, title, onchange: (event) => choose(event.target.value) }, entries);
}

export const number = (value) => value.toLocaleString("en");
export const uses = (count) => `${number(count)} ${count === 1 ? "use" : "uses"}`;
export const some = (items, most) =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
