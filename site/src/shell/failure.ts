/** Says why nothing can run. Old browsers call this too, so it uses nothing new. */
export function showFailure(message: string): void {
  const notice = document.getElementById("loading") as HTMLElement;
  notice.textContent = "";
  notice.appendChild(document.createElement("p")).textContent = message;
  const retry = notice.appendChild(document.createElement("button"));
  retry.textContent = "Try again";
  retry.onclick = () => location.reload();
  notice.className = "notice";
  notice.hidden = false;
  notice.setAttribute("role", "alert");
  document.documentElement.dataset.python = "broken";
}
