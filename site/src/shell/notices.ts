// Messages that do not belong to one part of a view.
import { PythonFailure } from "../python/client";
import { h, setChildren } from "./dom";

const notices = document.getElementById("notices") as HTMLElement;
const announcements = document.getElementById("announcements") as HTMLElement;

/** Shows an error above the view, until it is dismissed or the visitor moves on. */
export function showError(error: unknown): void {
  if (isCancellation(error) || error instanceof PythonFailure) return; // main.ts shows that one
  setChildren(
    notices,
    h(
      "div",
      { class: "notice" },
      h("p", {}, messageOf(error)),
      h("button", { type: "button", onclick: clearErrors }, "Dismiss"),
    ),
  );
}

export function clearErrors(): void {
  setChildren(notices);
}

/** Has a screen reader say this. */
export function announce(text: string): void {
  announcements.textContent = text;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}
