import { useLayoutEffect, useRef } from "react";

const SEQUENCE_MS = 1200;

let leader: KeyboardEvent | undefined;

/**
 * Keys such as `c`, `shift+arrowleft`, `mod+k` (Ctrl or Command) and `g i` (one after the other). Only those with
 * `mod` work while someone types, or while a dialog or menu is open.
 */
export function useHotkeys(keys: Record<string, (() => unknown) | false | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  // Before the paint, so that a key works as soon as its control shows.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const name = nameOf(event);
      const handler = name && latest.current[name];
      if (!handler || event.defaultPrevented) return;
      event.preventDefault();
      handler();
    };
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}

const names = new WeakMap<KeyboardEvent, string | undefined>();

function nameOf(event: KeyboardEvent): string | undefined {
  if (!names.has(event)) names.set(event, read(event));
  return names.get(event);
}

function read(event: KeyboardEvent): string | undefined {
  // Autofill sends key events without a key.
  if (!event.key || event.isComposing || event.altKey) return undefined;
  const key = event.key.toLowerCase();
  if (event.metaKey || event.ctrlKey) return `mod+${key}`;
  if (
    (event.target as Element).closest(
      "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=menu]",
    )
  )
    return undefined;
  const follows = leader && event.timeStamp - leader.timeStamp < SEQUENCE_MS;
  leader = key === "g" && !follows ? event : undefined;
  if (follows) return `g ${key}`;
  return event.shiftKey && /^[a-z]/.test(key) ? `shift+${key}` : key;
}
