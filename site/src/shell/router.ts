// Shows the view that the address names. Each is downloaded and mounted when first wanted.
import { h } from "./dom";
import { clearErrors, showError } from "./notices";
import type { View, ViewModule } from "./view";

const HOME = "play";
const modules = new Map<string, () => Promise<ViewModule>>([
  ["play", () => import("../play/play")],
  ["machine", () => import("../machine/machine")],
  ["workbench", () => import("../workbench/workbench")],
  ["reading", () => import("../reading/reading")],
]);

interface Mounted {
  root: HTMLElement;
  view: View;
}

const main = document.querySelector("main") as HTMLElement;
const mounted = new Map<string, Mounted>();
let current: Mounted | undefined;

export function startRouter(): void {
  addEventListener("hashchange", () => route().catch(showError));
  route().catch(showError);
}

async function route(): Promise<void> {
  const { hash } = location;
  const [, asked = "", detail = ""] = /^#?([^/]*)\/?(.*)$/s.exec(hash) ?? [];
  const name = modules.has(asked) ? asked : HOME;
  clearErrors();
  if (asked && asked !== name) showError("This link names no page of ours, so here is the game.");
  const module = await modules
    .get(name)?.()
    .catch(() => undefined);
  if (!module) throw new Error("This page could not be downloaded. Reload to try again.");
  if (hash !== location.hash) return;
  await switchTo(name, module).show?.(detail);
}

function switchTo(name: string, module: ViewModule): View {
  const previous = current;
  if (previous && previous === mounted.get(name)) return previous.view;
  previous?.view.hide?.();
  previous?.root.toggleAttribute("hidden", true);
  current = mounted.get(name) ?? mount(name, module);
  current.root.hidden = false;
  markInNavigation(name);
  if (previous) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  return current.view;
}

function mount(name: string, module: ViewModule): Mounted {
  const root = main.appendChild(h("div", { class: `view view-${name}` }));
  const entry = { root, view: module.mount(root) };
  mounted.set(name, entry);
  return entry;
}

function markInNavigation(name: string): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".masthead nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · SEAC`;
  }
}
