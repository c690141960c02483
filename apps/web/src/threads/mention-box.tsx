import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useRead } from "../api/use-read.ts";
import { ProjectQuery } from "../shell/project.ts";
import { Avatar, type Someone } from "../ui/avatar.tsx";

const OFFERED = 7;
const admins: Someone = { __typename: "Person", handle: "admin", name: "All admins" };

type MentionBoxProps = {
  project: string;
  value: string;
  onChange(text: string): void;
  onEscape?(): void;
} & Omit<ComponentProps<"textarea">, "value" | "onChange">;

/** A text area that completes the handle after an @. */
export function MentionBox({ project, value, onChange, onEscape, ...rest }: MentionBoxProps): ReactNode {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number>();
  const [index, setIndex] = useState(0);
  const typed =
    caret === undefined
      ? undefined
      : /(?:^|[\s(])@([\w-]*)$/.exec(value.slice(Math.max(0, caret - 80), caret))?.[1]?.toLowerCase();
  const everyone = useRead(ProjectQuery, { key: project }, { pause: typed === undefined }).data?.project
    .mentionable;
  const fits = ({ handle, name }: Someone): boolean =>
    [handle, ...name.toLowerCase().split(" ")].some((word) => word.startsWith(typed ?? ""));
  const offers = everyone ? [...everyone, admins].filter(fits).slice(0, OFFERED) : [];
  const current = offers[index];

  const complete = ({ handle }: Someone): void => {
    const start = `${value.slice(0, (caret ?? 0) - (typed?.length ?? 0))}${handle} `;
    flushSync(() => {
      onChange(start + value.slice(caret).replace(/^[\w-]* ?/, ""));
      setCaret(undefined);
    });
    box.current?.setSelectionRange(start.length, start.length);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, metaKey, ctrlKey, nativeEvent } = event;
    if (metaKey || ctrlKey || nativeEvent.isComposing) return;
    if (!current) {
      if (key === "Escape") (onEscape ?? (() => box.current?.blur()))();
      if (key === "ArrowLeft" || key === "ArrowRight") setCaret(undefined);
      return;
    }
    if (key === "ArrowDown" || key === "ArrowUp")
      setIndex((index + (key === "ArrowDown" ? 1 : offers.length - 1)) % offers.length);
    else if (key === "Enter" || key === "Tab") complete(current);
    else {
      // Typing opens the list again, and anything else may have moved the caret.
      if (key.length > 1 && key !== "Backspace" && key !== "Shift") setCaret(undefined);
      return;
    }
    event.preventDefault();
  };

  return (
    <div className="mention-box">
      <textarea
        {...rest}
        ref={box}
        className="input bare"
        dir="auto"
        rows={3}
        value={value}
        aria-autocomplete="list"
        aria-controls={current && id}
        aria-activedescendant={current && `${id}-${index}`}
        onKeyDown={onKeyDown}
        onBlur={() => setCaret(undefined)}
        onClick={() => setCaret(undefined)}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setIndex(0);
        }}
      />
      {current && (
        <div id={id} className="popup" role="listbox" aria-label="People and agents">
          {offers.map((offer, at) => (
            <button
              type="button"
              key={offer.handle}
              id={`${id}-${at}`}
              className="option"
              role="option"
              tabIndex={-1}
              aria-selected={at === index}
              data-highlighted={at === index || undefined}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => complete(offer)}
            >
              <Avatar of={offer} />
              <span className="grow truncate">{offer.name}</span>
              <span className="faint">@{offer.handle}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
