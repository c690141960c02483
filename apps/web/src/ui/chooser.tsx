import { Check, Minus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { type Findable, Finder } from "../search/finder.tsx";
import type { Choice } from "./menu.tsx";

interface ChooserProps {
  label: string;
  choices: readonly (Choice<string> & { chosen?: boolean | "some" })[];
  /** It stays open. Close it from here where one choice is all there is to make. */
  onPick(value: string): unknown;
  /** A last choice, made of what is typed, where no other has that name. */
  typedChoice?(text: string): Choice<string>;
  empty?: string;
  refusal?: Refusal;
  onClose(): void;
}

/** Choices that are too many for a menu, or of which several can be on: typing narrows them. */
export function Chooser({
  choices,
  onPick,
  typedChoice,
  empty = "Nothing matches.",
  ...finder
}: ChooserProps): ReactNode {
  const [text, setText] = useState("");
  const wanted = text.trim().toLowerCase();
  const isExact = ({ label }: Choice<string>): boolean => label.toLowerCase() === wanted;
  const matching = choices
    .filter(({ label }) => label.toLowerCase().includes(wanted))
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
  if (wanted && typedChoice && !matching.some(isExact)) matching.push(typedChoice(text.trim()));

  const items = matching.map(
    ({ value, label, icon, note, chosen }): Findable => ({
      id: value,
      pick() {
        setText("");
        onPick(value);
      },
      content: (
        <>
          {icon}
          <span className="grow truncate">{label}</span>
          {note && <span className="faint">{note}</span>}
          {chosen === true && <Check role="img" aria-hidden={false} aria-label="On" />}
          {chosen === "some" && <Minus role="img" aria-hidden={false} aria-label="On some" />}
        </>
      ),
    }),
  );
  return <Finder {...finder} text={text} onText={setText} items={items} searching={false} empty={empty} />;
}
