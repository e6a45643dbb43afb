// Labelled controls.
import { h } from "./dom";

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return h("label", {}, h("span", {}, label), control);
}

/** `choices` has the text for each value. */
export function select(choices: Record<string, string>): HTMLSelectElement {
  const options = Object.entries(choices).map(([value, text]) => h("option", { value }, text));
  return h("select", {}, options);
}
