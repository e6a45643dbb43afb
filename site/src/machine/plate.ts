// One unit on the page: its canvas, and a button over each part for pointers and keys alike.
import { h, setChildren } from "../shell/dom";
import { setText } from "./controls";
import { contextOf, Pen } from "./pen";
import type { Layout, Picture } from "./protocol";
import type { Choices, Region, Sheet, Unit } from "./sheet";

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

export interface Visitor {
  choices: Choices;
  /** The visitor has changed `choices`. */
  chose(): void;
  pointAt(part: string, button: HTMLElement): void;
}

export class Plate {
  private readonly backdrop = h("canvas", { "aria-hidden": "true" });
  private readonly canvas = h("canvas", { "aria-hidden": "true" });
  private readonly buttons = h("div");
  private readonly artwork = h(
    "div",
    { class: "artwork" },
    this.backdrop,
    this.canvas,
    this.buttons,
  );
  private readonly summary = h("p", { class: "summary" });
  private readonly pen = new Pen(contextOf(this.canvas));
  private sheet: Sheet | undefined;
  private layout: Layout | undefined;
  private drawn: Picture | undefined;
  private width = 0;
  private inView = true;
  readonly element: HTMLElement;

  constructor(
    name: string,
    private readonly unit: Unit,
    private readonly visitor: Visitor,
    onExposed: () => void,
  ) {
    this.element = h(
      "section",
      { class: `unit unit-${name}`, "aria-label": unit.title },
      h("header", {}, h("h2", { class: "typed" }, unit.title), this.summary),
      this.artwork,
    );
    this.element.style.gridArea = name;
    new ResizeObserver(() => {
      if (this.artwork.clientWidth === this.width) return;
      // Later, since arranging changes the height that is being observed.
      requestAnimationFrame(() => {
        this.arrange();
        onExposed();
      });
    }).observe(this.artwork);
    new IntersectionObserver((entries) => {
      this.inView = entries.at(-1)?.isIntersecting ?? true;
      onExposed();
    }).observe(this.element);
  }

  arrange(layout = this.layout): void {
    this.layout = layout;
    this.width = this.artwork.clientWidth;
    if (!layout || this.width === 0) return;
    const sheet = this.unit.arrange(this.width, layout, this.visitor.choices);
    this.sheet = sheet;
    this.drawn = undefined;
    this.artwork.style.height = `${sheet.height}px`;
    for (const canvas of [this.backdrop, this.canvas]) {
      canvas.width = Math.round(this.width * devicePixelRatio);
      canvas.height = Math.round(sheet.height * devicePixelRatio);
      contextOf(canvas).scale(devicePixelRatio, devicePixelRatio);
    }
    sheet.backdrop(new Pen(contextOf(this.backdrop)));
    setChildren(
      this.buttons,
      sheet.regions.map((region) => this.buttonFor(region, layout.parts[region.part]?.name)),
    );
  }

  describe(picture: Picture): void {
    const { use, summary } = this.unit.state(picture);
    setText(this.summary, summary);
    if (this.element.dataset.use !== (use ?? "")) this.element.dataset.use = use ?? "";
  }

  draw(picture: Picture, drift: number): void {
    if (!this.sheet || !this.inView || (picture === this.drawn && !this.unit.glides)) return;
    this.drawn = picture;
    this.pen.context.clearRect(0, 0, this.width, this.sheet.height + 1);
    this.sheet.draw(this.pen, picture, drift);
  }

  private buttonFor(region: Region, name: string | undefined): HTMLElement {
    const point = () => this.visitor.pointAt(region.part, button);
    const button = h("button", {
      type: "button",
      class: region.pick ? "part choosing" : "part",
      "aria-label": name,
      onpointerenter: point,
      onfocus: point,
      onclick: (event) => {
        point();
        if (!region.pick) return;
        const byKey = event.detail === 0;
        if (byKey) region.move?.(0);
        else region.pick(event.offsetX / region.width, event.offsetY / region.height);
        this.visitor.chose();
      },
      onkeydown: (event) => {
        const by = ARROWS[event.key];
        if (!by || !region.move) return;
        event.preventDefault();
        region.move(by);
        this.visitor.chose();
      },
    });
    const { x, y, width, height } = region;
    const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
    Object.assign(button.style, box);
    return button;
  }
}
