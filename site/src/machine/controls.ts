// The buttons that run and step the machine, and the line that says where it has got to.
import { h } from "../shell/dom";
import type { Operator } from "./operator";
import type { Status, Stride } from "./protocol";
import "./controls.css";

export function runButton(operator: Operator): HTMLButtonElement {
  const onclick = () => (operator.running ? operator.stop() : operator.go());
  return h("button", { type: "button", class: "primary run", onclick }, "Run");
}

export function runLabel(operator: Operator): string {
  if (operator.running) return "Stop";
  return operator.status?.stop === "halt" ? "Run again" : "Run";
}

export function restartButton(operator: Operator): HTMLButtonElement {
  return h("button", { type: "button", onclick: () => operator.restart() }, "Reset");
}

/** A step back and a step forward. */
export function stepper(operator: Operator, stride: Stride): HTMLElement {
  const button = (label: string, backward: boolean, ...children: (string | Node)[]) => {
    const onclick = () => operator.step(stride, backward);
    return h("button", { type: "button", "aria-label": label, title: label, onclick }, children);
  };
  return h(
    "span",
    { class: "stepper" },
    button(`Back one ${stride}`, true, h("i", { class: "arrow backward" })),
    button(`Step one ${stride}`, false, stride, h("i", { class: "arrow" })),
  );
}

/** Changes an element's text only if it differs, which spares the browser a layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export class Counters {
  private readonly clock = h("b", { "data-count": "clock" });
  private readonly orders = h("b", { "data-count": "orders" });
  private readonly score = h("span");
  private readonly overflow = h("span", { class: "overflow", hidden: true }, "Overflow");
  readonly element = h(
    "p",
    { class: "counters" },
    h("span", {}, "SEAC’s time ", this.clock),
    h("span", {}, "Orders ", this.orders),
    this.score,
    this.overflow,
  );

  clear(): void {
    this.element.style.visibility = "hidden";
  }

  show(status: Status): void {
    this.element.style.visibility = "";
    setText(this.clock, status.clock);
    setText(this.orders, status.orders.toLocaleString("en"));
    setText(this.score, status.score ?? "");
    this.overflow.hidden = !status.overflow;
  }
}
