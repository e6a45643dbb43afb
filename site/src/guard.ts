// Runs in any browser, and speaks up if the page's real script never did.
import { downloadFailure, TOO_OLD } from "./python/failures";
import { showFailure } from "./shell/failure";

let problem = TOO_OLD;
if (location.protocol === "file:") {
  problem =
    "A browser will not run SEAC from a folder. Put it on a web server, or run “make serve”.";
} else {
  const noteDownload = (event: Event) => {
    if (event.target instanceof HTMLScriptElement) problem = downloadFailure("main.js").message;
  };
  addEventListener("error", noteDownload, true);
}

addEventListener("load", () => {
  if (!document.documentElement.dataset.python) showFailure(problem);
});
