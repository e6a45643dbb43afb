import { h, setChildren } from "../shell/dom";
import { field } from "../shell/fields";

const EXAMPLE_ARGUMENTS: Record<string, string> = {
  inverse: "25",
  echo: "10",
  debruijn: "5",
  rule: "a1 ^ o2",
};

/** The choice of a player: a name, and for a family such as echo:PLAYS, its argument. */
export class PlayerChoice {
  private readonly name = h("select", { onchange: () => this.choose(this.name.value) });
  private readonly argument = h("input", {
    required: true,
    autocapitalize: "off",
    spellcheck: "false",
  });
  private readonly argumentField = field("", this.argument);
  readonly fields: HTMLElement[];
  private arguments = new Map<string, string | undefined>();

  constructor(label: string) {
    this.fields = [field(label, this.name), this.argumentField];
    this.argumentField.hidden = true;
  }

  offer(players: string[]): void {
    this.arguments = new Map(players.map((player) => player.split(":") as [string, string]));
    setChildren(
      this.name,
      [...this.arguments.keys()].map((name) => h("option", {}, name)),
    );
  }

  choose(player: string): void {
    const [name = "", ...argument] = player.split(":");
    const wanted = this.arguments.get(name);
    this.name.value = name;
    this.argument.value = argument.join(":") || (EXAMPLE_ARGUMENTS[name] ?? "");
    this.argumentField.hidden = this.argument.disabled = !wanted;
    setChildren(this.argumentField.firstElementChild as Element, `Its ${wanted?.toLowerCase()}`);
  }

  get value(): string {
    return this.argument.disabled ? this.name.value : `${this.name.value}:${this.argument.value}`;
  }
}
