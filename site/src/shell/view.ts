// What the shell asks of a view. A view's module exports `mount(root: HTMLElement): View`.

export interface View {
  /** The view is on the screen, or its address has changed: `#NAME/DETAIL`. */
  show?(detail: string): void | Promise<void>;
  /** The view has left the screen, and should stop its work. It keeps its elements. */
  hide?(): void;
}

export interface ViewModule {
  mount(root: HTMLElement): View;
}
