import { useEffect, useState } from "react";

// A click is meant for the control that the person saw, which may have given way to another by the time it lands.

const CONTROLS = "button, a, [role^=menuitem], [role=option]";
const REACTION_MS = 700;

/** Drops the second click of a double click if it lands on another control than the first, or on one that has changed its label. */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    let first: { control: Element | null; label: string } | undefined;
    const guard = (event: MouseEvent): void => {
      const control = (event.target as Element).closest(CONTROLS);
      const label = `${control?.ariaLabel} ${control?.textContent}`;
      if (event.detail === 1) first = { control, label };
      if (event.detail < 2 || !control || (control === first?.control && label === first.label)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    window.addEventListener("click", guard, true);
    return () => window.removeEventListener("click", guard, true);
  }, []);
}

/** True for a moment after `value` changes. A button that takes the place of its opposite is disabled for that long. */
export function useJustChanged(value: string | boolean): boolean {
  const [state, setState] = useState({ value, recent: false });
  if (state.value !== value) setState({ value, recent: true });
  useEffect(() => {
    if (!state.recent) return;
    const timer = setTimeout(() => setState({ ...state, recent: false }), REACTION_MS);
    return () => clearTimeout(timer);
  }, [state]);
  return state.recent;
}
