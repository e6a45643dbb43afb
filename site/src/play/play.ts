// `#play` is the visitor's game, and `#play/watch?SETTINGS` is a game between two routines.
import "./scoreboard.css";
import "./visitor.css";
import "./watch.css";
import { h } from "../shell/dom";
import type { View } from "../shell/view";
import { VisitorGame } from "./visitor";
import { Watch } from "./watch";

export function mount(root: HTMLElement): View {
  const game = new VisitorGame();
  let watch: Watch | undefined;
  const playTab = h("a", { href: "#play" }, "Play it yourself");
  const watchTab = h("a", { href: "#play/watch" }, "Watch two players");
  root.append(
    h("nav", { class: "tabs typed", "aria-label": "Games" }, playTab, watchTab),
    game.element,
  );

  return {
    async show(detail) {
      const [page, ...rest] = detail.split("?");
      const query = new URLSearchParams(rest.join("?"));
      const watching = page === "watch";
      if (watching && !watch) {
        watch = new Watch();
        root.append(watch.element);
      }
      game.element.hidden = watching;
      watch?.element.toggleAttribute("hidden", !watching);
      playTab.ariaCurrent = watching ? null : "page";
      watchTab.ariaCurrent = watching ? "page" : null;
      if (watching) return watch?.show(query);
      watch?.stop();
      game.show(query.get("seed") ?? undefined);
    },
    hide: () => watch?.stop(),
  };
}
