// `#reading` lists the report and the lessons, and `#reading/NAME` shows one.
import "./reading.css";
import { h, setChildren } from "../shell/dom";
import { showError } from "../shell/notices";
import type { View } from "../shell/view";
import { enliven } from "./experiments";
import learning from "./learning.html";
import player from "./player.html";
import { fetchReport } from "./report";
import waiting from "./waiting.html";

interface Page {
  label: string;
  title: string;
  summary: string;
  create(): Promise<HTMLElement>;
}

const PAGES = new Map<string, Page>([
  ["learning", lesson("Lesson 1", learning)],
  ["waiting", lesson("Lesson 2", waiting)],
  ["player", lesson("Lesson 3", player)],
  [
    "report",
    {
      label: "The report",
      title: "Kirsch’s learning routine, run again",
      summary:
        "Kirsch could play most of his games only once. We played each of them many times, to " +
        "see which of his results were the rule and which were luck.",
      create: fetchReport,
    },
  ],
]);

function lesson(label: string, markup: string): Page {
  const article = h("article", { class: "lesson" });
  article.innerHTML = markup; // our own file, bundled with this one
  return {
    label,
    title: article.querySelector("h1")?.textContent ?? label,
    summary: article.querySelector(".lede")?.textContent ?? "",
    create: async () => enliven(article),
  };
}

function contents(): HTMLElement {
  const entries = [...PAGES].map(([name, { label, title, summary }]) =>
    h(
      "li",
      { class: "card" },
      h("span", { class: "typed" }, label),
      h("h2", {}, h("a", { href: `#reading/${name}` }, title)),
      h("p", {}, summary),
    ),
  );
  return h(
    "div",
    {},
    h("h1", {}, "Reading"),
    h(
      "p",
      { class: "lede" },
      "Three short lessons for a class, whose exercises run on the machine, and a report on " +
        "Kirsch’s own experiments. No lesson needs more than arithmetic.",
    ),
    h("ul", { class: "contents" }, entries),
  );
}

export function mount(root: HTMLElement): View {
  const links = [...PAGES].map(([name, page]) => h("a", { href: `#reading/${name}` }, page.label));
  const tabs = h("nav", { class: "tabs typed", "aria-label": "Reading" }, links);
  const shelf = h("div", { tabindex: -1 });
  root.append(tabs, shelf);
  // Pages are kept, and with them whatever a student has typed.
  const created = new Map<Page | undefined, HTMLElement>([[undefined, contents()]]);
  let wanted: Page | undefined;

  return {
    async show(name) {
      const page = PAGES.get(name);
      wanted = page;
      if (name && !page) showError("This link names no lesson of ours, so here are all of them.");
      if (page && !created.has(page)) created.set(page, await page.create());
      if (wanted !== page) return;
      tabs.hidden = !page;
      for (const link of links) link.ariaCurrent = link.hash === location.hash ? "page" : null;
      const moved = shelf.hasChildNodes();
      setChildren(shelf, created.get(page));
      if (moved) shelf.focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  };
}
