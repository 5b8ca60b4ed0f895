// Describe elements with h(), and patch() brings the document up to date in place, so that focus, scroll
// and half-typed text survive. A string only ever becomes a text node or an attribute's value.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/**
 * `h("button.big", { onclick, key, vars: { x: 1 }, class: { on: true } }, ...children)`.
 * `vars` are CSS custom properties; `mounted(element)` runs once the element is in the document.
 */
export function h(selector, props, ...children) {
  if (props?.constructor !== Object || props.described) return h(selector, {}, props, ...children);
  const [tag, ...classes] = selector.split(".");
  const { key, class: flags = {}, ...rest } = props;
  classes.push(...Object.keys(flags).filter((name) => flags[name]));
  rest.class = classes.join(" ") || null;
  return { described: true, tag, identity: `${selector}#${key ?? rest.id ?? ""}`, props: rest, children };
}

export function patch(parent, children) {
  const mounted = [];
  patchChildren(parent, children, mounted);
  for (const call of mounted) call();
}

/** A new element at the end of `parent`, which no later patch will touch. */
export function append(parent, description) {
  const element = create(parent, description);
  patchElement(element, description, []);
  return parent.appendChild(element);
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode("");
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patchChildren(parent, children, mounted) {
  const wanted = [children]
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child.described ? child : { identity: "text", text: String(child) }));
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = described.get(node)?.identity;
    spare.set(identity, [...(spare.get(identity) ?? []), node]);
  }
  const nodes = wanted.map((child) => spare.get(child.identity)?.shift() ?? create(parent, child));
  // Removing first means that a node which stays is seldom moved, and a move would lose its focus.
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    const child = wanted[index];
    if (child.tag) return patchElement(node, child, mounted);
    if (node.data !== child.text) node.data = child.text;
    described.set(node, child);
  });
}

function patchElement(element, description, mounted) {
  const old = described.get(element)?.props;
  const { props } = description;
  described.set(element, description);
  // A select's value can only be set once its options are there.
  patchChildren(element, description.children, mounted);
  for (const name of Object.keys({ ...old, ...props })) setProp(element, name, props[name], old?.[name]);
  if (!old && props.mounted) mounted.push(() => props.mounted(element));
}

function setProp(element, name, value, old) {
  if (name === "checked") element.checked = value;
  else if (value === old || name === "mounted") return;
  else if (name.startsWith("on")) element[name] = value ?? null;
  else if (name === "vars") setVars(element, value ?? {}, old ?? {});
  else if (name === "value" && element.tagName !== "OPTION") {
    const typing = element === document.activeElement && element.type === "text";
    if (!typing) element.value = value ?? "";
  } else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

function setVars(element, vars, old) {
  for (const name of Object.keys({ ...old, ...vars })) {
    if (vars[name] !== old[name]) element.style.setProperty(`--${name}`, vars[name] ?? "");
  }
}
