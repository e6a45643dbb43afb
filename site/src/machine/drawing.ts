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

export class Drawing {
  readonly choices: Choices = { line: null, tube: 1 };
  readonly element: HTMLElement;
  private readonly placard = new Placard();
  private readonly plates: Plate[] = [];
  private layout: Layout | undefined;
  private picture: Picture | undefined;

  constructor(private readonly onChoice: () => void) {
    const side = (name: string, units: Record<string, Unit>) =>
      h(
        "div",
        { class: name },
        Object.entries(units).map((entry) => this.addPlate(...entry)),
      );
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
      this.addPlate("bus", bus),
      side("memories", { mercury, williams }),
      h("div", { class: "wires" }),
      side("processor", { control, arithmetic, inout }),
      this.placard.element,
    );
    document.fonts.addEventListener("loadingdone", () => this.rearrange());
  }

  setLayout(layout: Layout): void {
    if (layout === this.layout) return;
    this.layout = layout;
    this.picture = undefined;
    this.choices.line = null;
    this.rearrange();
  }

  draw(picture = this.picture, drift = 0): void {
    this.picture = picture;
    if (!picture) return;
    for (const plate of this.plates) plate.draw(picture, drift);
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
