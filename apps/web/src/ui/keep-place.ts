import { flushSync } from "react-dom";

/** Makes a change that adds to the top of the page's list, and leaves what the reader sees where it is. */
export function keepingPlace(change: () => void): void {
  const scroller = document.querySelector<HTMLElement>(".page-scroll");
  const below = scroller ? scroller.scrollHeight - scroller.scrollTop : 0;
  flushSync(change);
  if (!scroller) return;
  scroller.scrollTop = scroller.scrollHeight - below;
  // The button that asked for it goes once the list is whole.
  if (document.activeElement === document.body) scroller.focus({ preventScroll: true });
}
