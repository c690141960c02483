import { Dialog } from "@base-ui/react/dialog";
import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { Problem } from "../ui/problem.tsx";

export interface Findable {
  id: string;
  content: ReactNode;
  pick(): unknown;
}

interface FinderProps {
  label: string;
  text: string;
  onText(text: string): void;
  items: Findable[];
  /** The items are still those of an earlier text. */
  searching: boolean;
  refusal?: Refusal;
  /** What to say where there are no items. */
  empty?: string;
  onClose(): void;
}

/** A dialog with a search box over a list. Enter on a search that is still out picks its first result. */
export function Finder({
  label,
  text,
  onText,
  items,
  searching,
  refusal,
  empty = "Nothing found. Try other words, or a task's key.",
  onClose,
}: FinderProps): ReactNode {
  const id = useId();
  const [chosen, choose] = useState<string>();
  const [entered, setEntered] = useState(false);
  const index = Math.max(
    0,
    items.findIndex((item) => item.id === chosen),
  );
  const current = items[index];

  useEffect(() => {
    if (!entered || searching) return;
    setEntered(false);
    current?.pick();
  }, [entered, searching, current]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (step === 0) setEntered(true);
    const next = (index + step + items.length) % items.length;
    choose(items[next]?.id);
    document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
  };

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog finder" aria-label={label}>
          <div className="finder-box">
            <Search />
            <input
              className="input bare"
              role="combobox"
              aria-label={label}
              aria-expanded
              aria-controls={id}
              aria-activedescendant={current && `${id}-${index}`}
              placeholder={`${label}…`}
              value={text}
              onKeyDown={onKeyDown}
              onChange={(event) => {
                onText(event.target.value);
                choose(undefined);
              }}
            />
            <Dialog.Close aria-label="Esc, to close">
              <kbd>Esc</kbd>
            </Dialog.Close>
          </div>
          <Problem refusal={refusal} />
          <div
            id={id}
            className="finder-list"
            role="listbox"
            aria-label="Results"
            hidden={items.length === 0}
          >
            {items.map((item, at) => (
              <button
                type="button"
                key={item.id}
                id={`${id}-${at}`}
                className="option"
                role="option"
                tabIndex={-1}
                aria-selected={at === index}
                data-highlighted={at === index || undefined}
                onPointerMove={() => choose(item.id)}
                onClick={item.pick}
              >
                {item.content}
              </button>
            ))}
          </div>
          {items.length === 0 && !searching && !refusal && <p className="faint">{empty}</p>}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
