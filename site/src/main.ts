import "./styles/base.css";
import "./styles/shell.css";
import { startPython } from "./python/client";
import { showFailure } from "./shell/failure";
import { showError } from "./shell/notices";
import { startRouter } from "./shell/router";

const status = document.getElementById("loading") as HTMLElement;
const bar = status.querySelector("progress") as HTMLProgressElement;
const { dataset } = document.documentElement;

dataset.python = "loading";
startPython({
  onLoading(share) {
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  },
  onReady() {
    dataset.python = "ready";
    status.hidden = true;
  },
  onFailure: ({ message }) => showFailure(message),
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main")?.focus();
});
startRouter();
