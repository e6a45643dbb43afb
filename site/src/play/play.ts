import { h } from "../shell/dom";
import type { View } from "../shell/view";

export function mount(root: HTMLElement): View {
  root.append(h("h1", {}, "Play"));
  return {};
}
