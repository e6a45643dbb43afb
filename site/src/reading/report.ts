// The page that `seac reproduce --report` writes, with its own styles kept to itself.
import { h } from "../shell/dom";

const REPORT = "report.html";
const FITTING = "article { padding: 0.5rem 0; } .typed, blockquote p { font-family: var(--mono); }";

export async function fetchReport(): Promise<HTMLElement> {
  const response = await fetch(REPORT).catch(() => undefined);
  const text = response?.ok && (await response.text().catch(() => ""));
  const page = new DOMParser().parseFromString(text || "", "text/html");
  const main = page.querySelector("main");
  if (!main)
    throw new Error("The report could not be downloaded. Check the connection, and reload.");

  const rules = page.querySelector("style")?.textContent ?? "";
  const style = rules.replace(":root", ":host").replace(/\bmain\b/g, "article");
  const host = h("div");
  const shadow = host.attachShadow({ mode: "open" });
  const download = h("p", {}, h("a", { href: REPORT, download: true }, "Download this report"));
  shadow.append(h("style", {}, style, FITTING), h("article", {}, [...main.children], download));
  // The address belongs to the site, so the report's own links only scroll.
  for (const link of shadow.querySelectorAll<HTMLAnchorElement>('a[href^="#"]')) {
    link.onclick = (event) => {
      event.preventDefault();
      const part = shadow.getElementById(link.hash.slice(1));
      part?.setAttribute("tabindex", "-1");
      part?.focus();
      part?.scrollIntoView();
    };
  }
  return host;
}
