// The whole machine: its units on either side of the bus.
import { h } from "../shell/dom";
import { Placard } from "./placard";
import { Plate } from "./plate";
import type { Layout, Picture } from "./protocol";
import type { Choices, Unit } from "./sheet";
import { arithmetic } from "./units/arithmetic";
import { bus } from "./units/bus";
import { control } from "./units/control";
import { inout } from "./units/inout";
import { mercury } from "./units/mercury";
import { williams } from "./units/williams";

const UNITS = { mercury, control, arithmetic, williams, bus, inout };

export class Drawing {
  readonly choices: Choices = { line: null, tube: 0 };
  /** Whether the machine runs too fast for its captions to be read. */
  blurred = false;
  readonly element: HTMLElement;
  private readonly placard = new Placard();
  private readonly plates: Plate[] = [];
  private layout: Layout | undefined;
  private picture: Picture | undefined;

  constructor(private readonly onChoice: () => void) {
    const hideUnlessOnPart = ({ target }: Event) => {
      if (!(target instanceof Element && target.closest(".part"))) this.placard.hide();
    };
    this.element = h(
      "div",
      {
        class: "drawing",
        onpointerover: hideUnlessOnPart,
        onpointerleave: ({ pointerType }) => pointerType === "mouse" && this.placard.hide(),
        onfocusout: () => this.placard.hide(),
        onkeydown: ({ key }) => key === "Escape" && this.placard.hide(),
      },
      h("div", { class: "wires" }),
      Object.entries(UNITS).map(([name, unit]) => this.addPlate(name, unit)),
      this.placard.element,
    );
    document.fonts.addEventListener("loadingdone", () => this.rearrange());
  }

  setLayout(layout: Layout): void {
    if (layout === this.layout) return;
    this.layout = layout;
    this.picture = undefined;
    Object.assign(this.choices, { line: null, tube: layout.firstTube });
    this.rearrange();
  }

  draw(picture = this.picture, drift = 0): void {
    this.picture = picture;
    if (!picture) return;
    this.element.classList.toggle("blurred", this.blurred);
    for (const plate of this.plates) {
      if (!this.blurred) plate.describe(picture);
      plate.draw(picture, drift);
    }
    for (const wire of ["read", "write"] as const) {
      this.element.classList.toggle(`${wire}-high`, picture.bus[wire][picture.elapsed - 1] === "1");
    }
  }

  private rearrange(): void {
    for (const plate of this.plates) plate.arrange(this.layout);
    this.draw();
  }

  private addPlate(name: string, unit: Unit): HTMLElement {
    const visitor = {
      choices: this.choices,
      chose: this.onChoice,
      pointAt: (part: string, button: HTMLElement) => {
        const described = this.layout?.parts[part];
        if (described) this.placard.show(described, button);
      },
    };
    const plate: Plate = new Plate(name, unit, visitor, () => {
      if (this.picture) plate.draw(this.picture, 0);
    });
    this.plates.push(plate);
    return plate.element;
  }
}
