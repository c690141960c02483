import { type LucideIcon, Search } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import { paths } from "../shell/paths.ts";
import { Keys } from "../ui/keys.tsx";
import { Finder } from "./finder.tsx";
import { HitSummary, hitPath } from "./hit.tsx";
import { useSearch } from "./use-search.ts";

export interface Command {
  label: string;
  /** What else it is found by. It is then listed only once something has been typed. */
  words?: string;
  icon: LucideIcon;
  keys?: string;
  run(): unknown;
}

export function Palette({ commands, onClose }: { commands: Command[]; onClose(): void }): ReactNode {
  const [text, setText] = useState("");
  const { hits, searching, refusal } = useSearch(text, { first: 8 });
  const words = text.toLowerCase().split(/\s+/);
  const matching = commands.filter((command) =>
    text.trim()
      ? words.every(
          (word) =>
            command.label.toLowerCase().includes(word) || ` ${command.words ?? ""}`.includes(` ${word}`),
        )
      : command.words === undefined,
  );
  const closing = (run: () => unknown) => () => {
    onClose();
    run();
  };
  const item = ({ label, icon: Icon, keys, run }: Command, index: number) => ({
    id: `${label} ${index}`,
    pick: closing(run),
    content: (
      <>
        <Icon />
        <span className="grow truncate">{label}</span>
        {keys && <Keys keys={keys} />}
      </>
    ),
  });
  const found = hits.map((hit) => ({
    id: hitPath(hit),
    pick: closing(() => Router.push(hitPath(hit))),
    content: <HitSummary hit={hit} text={text} />,
  }));
  const all = { label: "See all results", icon: Search, run: () => Router.push(paths.search(text)) };

  return (
    <Finder
      label="Search or run a command"
      text={text}
      onText={setText}
      items={[...matching.map(item), ...found, ...(found.length > 0 ? [item(all, 0)] : [])]}
      searching={searching && matching.length === 0}
      refusal={refusal}
      onClose={onClose}
    />
  );
}
