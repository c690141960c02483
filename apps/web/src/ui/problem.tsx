import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { plainWords } from "../api/plain-words.ts";
import type { Refusal } from "../api/refusal.ts";
import { connection } from "../api/socket.ts";
import { useStore } from "../api/store.ts";

/** The server's sentence, for beside the control that was refused, whose `label` it then uses. */
export function Problem({ refusal, label }: { refusal: Refusal | undefined; label?: string }): ReactNode {
  const lost = useStore(connection) === "lost";
  // That the server cannot be reached is over once the connection has been lost and has come back.
  const duringOutage = useRef<Refusal>(undefined);
  if (lost && refusal?.code === "OFFLINE") duringOutage.current = refusal;
  if (!refusal || (!lost && refusal === duringOutage.current)) return null;
  return (
    <p className="problem" role="alert">
      <CircleAlert />
      <span>
        <Sentence text={plainWords(refusal, label)} />
      </span>
    </p>
  );
}

/** Something that is amiss, and that no control of this page has caused. */
export function Warning({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="notice warn">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}

/** Plain text in which only `backticks` mean anything. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
