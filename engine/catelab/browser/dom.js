// Users' text only ever goes into text nodes and attributes, never into markup.

/**
 * `h("button.chip.new", {title, onclick}, "text")`. Children that are null, false or "" are left out.
 * @returns {any}
 */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.setAttribute("type", "button");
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
  for (const [at, child] of children.entries()) {
    if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
  }
}

export const button = (text, onclick, classes = "", title = null) => h(`button${classes}`, { onclick, title }, text);

/** A button with only a sign on it, and so with a name for those who can't see it. */
export const sign = (text, name, onclick, classes = "") =>
  h(`button.sign${classes}`, { onclick, title: name, "aria-label": name }, text);

/** A choice of how things are shown. */
export function menu(name, options, chosen, choose, title = name) {
  const entries = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { "aria-label": name, title, onchange: (event) => choose(event.target.value) }, entries);
}

/** A choice of what to do. In a `menu`, an arrow key would do the first thing that it came to. */
export function actionMenu(name, options, act) {
  const entries = options.map(([value, text]) => h("button", { role: "menuitem", onclick: () => choose(value) }, text));
  const list = h(".menu", { popover: "auto", role: "menu", "aria-label": name }, entries);
  const opener = h("button", { "aria-haspopup": "menu" }, `${name}…`);
  opener.popoverTargetElement = list;
  list.addEventListener("beforetoggle", () => {
    const { top, bottom, right } = opener.getBoundingClientRect();
    const side = top > innerHeight / 2 ? `bottom: ${innerHeight - top}px` : `top: ${bottom}px`;
    list.style.cssText = `right: ${innerWidth - right}px; ${side}`;
  });
  list.addEventListener("toggle", ({ newState }) => newState === "open" && entries[0].focus());
  list.addEventListener("keydown", (event) => {
    const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling };
    if (event.key in next) event.preventDefault();
    next[event.key]?.focus();
  });
  function choose(value) {
    list.hidePopover();
    act(value);
  }
  return [opener, list];
}

/** A sentence, whose pieces are plain and highlighted by turns. */
export const quotation = (pieces) =>
  pieces.length > 0 &&
  h(
    "blockquote",
    { dir: "auto" },
    pieces.map((piece, at) => (at % 2 ? h("mark", piece) : piece)),
  );

export const number = (value) => value.toLocaleString("en");
export const uses = (count) => `${number(count)} ${count === 1 ? "use" : "uses"}`;
export const some = (items, most) =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
