// Makes a lesson's examples run. Its markup has three kinds:
//   <div data-game="SETTINGS">, <pre data-program="NAME"> and <pre data-opponent="NAME">.
import { Duel } from "../play/duel";
import { remote } from "../python/client";
import { type Child, h, setChildren } from "../shell/dom";
import { isCancellation, messageOf } from "../shell/notices";
import { programLink } from "../workbench/link";

const PLAYERS_TRIALS = 2000;
const SECONDS_TO_WATCH = 3;
const USUAL_TRIAL_SECONDS = 0.025;

const timeProgram = remote<{ name: string; text: string }, string>("lessons.time_program");

type Experiment = (output: HTMLElement, signal: AbortSignal) => Promise<unknown>;

export function enliven(lesson: HTMLElement): HTMLElement {
  const kinds = "[data-game], [data-program], [data-opponent]";
  for (const element of lesson.querySelectorAll<HTMLElement>(kinds)) {
    const { game, program, opponent } = element.dataset;
    const name = program ?? opponent ?? "";
    element.replaceWith(
      game ? gameBox(game) : sourceBox(name, element.textContent ?? "", !!opponent),
    );
  }
  return lesson;
}

function gameBox(query: string): HTMLElement {
  const options = Object.fromEntries(new URLSearchParams(query));
  const duel = new Duel();
  duel.speed = (Number(options.trials) * USUAL_TRIAL_SECONDS) / SECONDS_TO_WATCH;
  const command = Object.entries(options).map(([name, value]) => [
    " ",
    h("span", {}, `--${name} ${value}`),
  ]);
  return box(
    h("code", {}, "seac play", command),
    h("a", { href: `#play/watch?${query}` }, "Change the settings"),
    (output, signal) => {
      setChildren(output, duel.element);
      return duel.run(options, signal);
    },
  );
}

function sourceBox(name: string, source: string, isPlayer: boolean): HTMLElement {
  const rows = source.split("\n").length + 1;
  const attributes = { rows, wrap: "off", spellcheck: "false", autocapitalize: "off" };
  const editor = h("textarea", { ...attributes, "aria-label": `The source of ${name}` }, source);
  const open = async () => {
    location.hash = await programLink(name, editor.value);
  };
  const duel = isPlayer ? new Duel() : undefined;
  return box(
    editor,
    h("button", { type: "button", onclick: open }, "Open in the Workbench"),
    async (output, signal) => {
      const file = { name, text: editor.value };
      if (!duel)
        return setChildren(output, h("p", { role: "status" }, await timeProgram(file, { signal })));
      setChildren(output, duel.element);
      return duel.run({ opponent: file, trials: PLAYERS_TRIALS }, signal);
    },
  );
}

function box(subject: Child, more: Child, experiment: Experiment): HTMLElement {
  const output = h("div");
  let running = new AbortController();
  const run = async () => {
    running.abort();
    running = new AbortController();
    await experiment(output, running.signal).catch((error) => {
      if (isCancellation(error)) return;
      setChildren(
        output,
        h("div", { class: "notice", role: "alert" }, h("p", {}, messageOf(error))),
      );
    });
  };
  const button = h("button", { type: "button", class: "primary", onclick: run }, "Run");
  return h(
    "div",
    { class: "experiment card" },
    subject,
    h("div", { class: "row" }, button, more),
    output,
  );
}
