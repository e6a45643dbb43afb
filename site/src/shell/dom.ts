// Builds elements. Strings become text nodes, so nothing that a user wrote can become markup.

export type Child = Node | string | number | false | null | undefined | Child[];
type Attribute = string | number | boolean | undefined;
type Listeners = {
  [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void;
};
export type Attributes = Listeners & { [name: string]: Attribute | ((event: never) => void) };

/** `h("button", { class: "primary", onclick: run }, "Run")` */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...nodes(children));
}

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as never);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

function nodes(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined) return [];
  return [typeof child === "number" ? String(child) : child];
}

/** The value of a design token, for a canvas: `token("--ours")`. */
export function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether a key press is free to be a shortcut: no modifier is held, and nobody is typing. */
export function isShortcut(event: KeyboardEvent): boolean {
  const field = "input, textarea, select, [contenteditable]";
  const typing = event.target instanceof Element && event.target.closest(field);
  return !(typing || event.altKey || event.ctrlKey || event.metaKey);
}
