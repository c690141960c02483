import { createStore, type Store, useStore } from "../api/store.ts";

const PREFIX = "dugout:draft:";
const OWNER = "dugout:drafts-of";

const drafts = new Map<string, Store<unknown>>();

export interface Draft<T> {
  /** Undefined where nothing has been typed. */
  value: T | undefined;
  set(value: T | undefined): void;
  get(): T | undefined;
}

/** Typed text that outlives its component and a reload. Never give it a secret. */
export function useDraft<T>(key: string): Draft<T> {
  const store = draftStore(key) as Store<T | undefined>;
  return { value: useStore(store), set: store.set, get: store.get };
}

/** The keys of the drafts that there are now. */
export function draftKeys(): string[] {
  const saved = Object.keys(localStorage).flatMap((key) =>
    key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : [],
  );
  return [...new Set([...saved, ...drafts.keys()])].filter((key) => draftStore(key).get() !== undefined);
}

function draftStore(key: string): Store<unknown> {
  const known = drafts.get(key);
  if (known) return known;
  const store = createStore<unknown>(stored(key));
  store.subscribe(() => {
    if (following) return;
    if (store.get() === undefined) return localStorage.removeItem(PREFIX + key);
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(store.get()));
    } catch {
      // Storage is full. The text stays in the page, and an older copy must not come back in its place.
      localStorage.removeItem(PREFIX + key);
    }
  });
  drafts.set(key, store);
  return store;
}

function stored(key: string): unknown {
  const saved = localStorage.getItem(PREFIX + key);
  return saved === null ? undefined : JSON.parse(saved);
}

/** While this tab takes over another's change, which it must not write back. */
let following = false;

// A draft is the same in every tab, so one that has been sent from there is gone here too.
if (typeof window !== "undefined") {
  window.addEventListener("storage", (event) => {
    if (!event.key?.startsWith(PREFIX)) return;
    const key = event.key.slice(PREFIX.length);
    following = true;
    drafts.get(key)?.set(stored(key));
    following = false;
  });
}

/** Drafts belong to one person: they go when that person signs out (null) or another signs in. */
export function keepDraftsOf(person: string | null): void {
  if (person !== null && localStorage.getItem(OWNER) === person) return;
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  drafts.clear();
  localStorage.setItem(OWNER, person ?? "");
}
