import "./styles/base.css";
import "./styles/shell.css";
import { startPython } from "./python/client";
import { h, setChildren } from "./shell/dom";
import { messageOf, showError } from "./shell/notices";
import { startRouter } from "./shell/router";

const status = document.getElementById("loading") as HTMLElement;
const bar = status.querySelector("progress") as HTMLProgressElement;

function showFailure(error: unknown): void {
  status.className = "notice";
  status.role = "alert";
  setChildren(
    status,
    h("p", {}, messageOf(error)),
    h("button", { type: "button", onclick: () => location.reload() }, "Try again"),
  );
}

document.documentElement.dataset.python = "loading";
startPython((share) => {
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
}).then(
  () => {
    document.documentElement.dataset.python = "ready";
    status.hidden = true;
  },
  (error) => {
    document.documentElement.dataset.python = "broken";
    showFailure(error);
  },
);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main")?.focus();
});
startRouter();
