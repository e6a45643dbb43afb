// The museum's label for the part that is pointed at.
import { h, setChildren } from "../shell/dom";
import type { Part } from "./protocol";

export class Placard {
  readonly element = h("aside", { class: "placard", id: "placard", role: "tooltip", hidden: true });
  private described: HTMLElement | undefined;

  show(part: Part, button: HTMLElement): void {
    this.hide();
    this.described = button;
    button.setAttribute("aria-describedby", this.element.id);
    setChildren(
      this.element,
      h("h3", {}, part.name),
      part.claims.map(({ grade, meaning, text }) =>
        h("p", {}, text, " ", h("span", { class: "grade", "data-grade": grade }, meaning)),
      ),
    );
    this.element.hidden = false;
    this.place(button.getBoundingClientRect());
  }

  hide(): void {
    this.described?.removeAttribute("aria-describedby");
    this.element.hidden = true;
  }

  /** Below the part, or above it where the screen has no room below. */
  private place(part: DOMRect): void {
    const { offsetWidth, offsetHeight, offsetParent, style } = this.element;
    const frame = offsetParent?.getBoundingClientRect();
    if (!frame) return;
    const centred = part.left + (part.width - offsetWidth) / 2 - frame.left;
    const fitsBelow = part.bottom + offsetHeight + 12 < innerHeight || part.top < offsetHeight;
    const top = fitsBelow ? part.bottom + 8 : part.top - offsetHeight - 8;
    style.left = `${Math.max(Math.min(centred, frame.width - offsetWidth - 4), 4)}px`;
    style.top = `${top - frame.top}px`;
  }
}
