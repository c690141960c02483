import { type ReactNode, useState } from "react";
import { shortOid } from "../memory/places.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/fields.tsx";
import { LazyDiffs } from "../ui/lazy-diffs.ts";
import { counted } from "../ui/numbers.ts";
import { Problem, Sentence } from "../ui/problem.tsx";
import type { Item, Report, SkillImportState } from "./use-skill-import.ts";

const PAGE = 50;

const GROUPS: [Item["state"], title: string, note: string][] = [
  ["REFUSED", "Cannot be imported", ""],
  ["CONFLICT", "Written here", "Tick one to overwrite it"],
  ["UPDATED", "Changed at the source", ""],
  ["NEW", "New", ""],
  ["GONE", "Gone from the source", "Tick one to delete it here"],
  ["DECLINED", "Left out before", ""],
];

export function countsOf(items: Item[]): string {
  return [...new Set(items.map(({ kind }) => kind))]
    .map((kind) => counted(items.filter((item) => item.kind === kind).length, kind.toLowerCase()))
    .join(", ");
}

export function SkillPreview({ report, state }: { report: Report; state: SkillImportState }): ReactNode {
  const { source, sourceCommit, items, skipped } = report;
  const [ticked, setTicked] = useState(
    () => new Set(items.filter(({ chosen }) => chosen).map(({ to }) => to)),
  );
  const [filter, setFilter] = useState("");
  const tick = (some: Item[], on: boolean): void => {
    const next = new Set(ticked);
    for (const { to } of some) on ? next.add(to) : next.delete(to);
    setTicked(next);
  };
  const chosen = items.filter(({ to }) => ticked.has(to));
  const unchanged = items.filter((item) => item.state === "UNCHANGED");
  const matching = items.filter(({ to, from, description }) =>
    `${to} ${from} ${description}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  return (
    <>
      <Card title="Preview" note={sourceCommit ? `${source} at ${shortOid(sourceCommit)}` : source}>
        <div className="stack">
          <p role="status">
            Found {countsOf(items.filter((item) => item.state !== "GONE"))}.
            {unchanged.length > 0 &&
              ` ${unchanged.length === items.length ? "Nothing has changed at the source" : `Unchanged: ${countsOf(unchanged)}`}.`}
            {chosen.some((item) => item.kind === "AGENT" && item.state === "NEW") &&
              " Each new agent is hired onto the roster."}
          </p>
          {items.length > 10 && (
            <TextField
              hideLabel
              type="search"
              label="Filter"
              placeholder="Filter"
              value={filter}
              onChange={setFilter}
            />
          )}
          <Problem refusal={state.refusal} />
          {unchanged.length < items.length && (
            <div className="row wrap">
              <Button
                look="primary"
                disabled={chosen.length === 0}
                pending={state.work === "import"}
                onClick={() => state.start(chosen)}
              >
                Import {countsOf(chosen)}
              </Button>
            </div>
          )}
        </div>
      </Card>
      {GROUPS.map(([kind, title, note]) => (
        <Group
          key={kind}
          {...{ title, note, ticked, tick }}
          items={matching.filter((item) => item.state === kind)}
        />
      ))}
      {skipped.length > 0 && (
        <details className="card import-note">
          <summary>{counted(skipped.length, "file")} passed over</summary>
          <ul className="skill-rows">
            {skipped.map(({ path, reason }) => (
              <li key={path}>
                <code>{path}</code> <span className="muted">{reason}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

interface GroupProps {
  title: string;
  note: string;
  items: Item[];
  ticked: ReadonlySet<string>;
  tick(items: Item[], on: boolean): void;
}

function Group({ title, note, items, ticked, tick }: GroupProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const [first] = items;
  if (!first) return null;
  const all = items.every(({ to }) => ticked.has(to));
  return (
    <Card
      flush
      title={title}
      note={[items.length, note].filter(Boolean).join(" · ")}
      actions={
        first.state !== "REFUSED" &&
        items.length > 1 && (
          <Button
            small
            look="quiet"
            aria-label={`${all ? "Untick" : "Tick"} all: ${title}`}
            onClick={() => tick(items, !all)}
          >
            {all ? "Untick all" : "Tick all"}
          </Button>
        )
      }
    >
      <ul className="skill-rows">
        {items.slice(0, shown).map((item) => (
          <Row key={item.to} item={item} ticked={ticked.has(item.to)} onTick={(on) => tick([item], on)} />
        ))}
        {items.length > shown && (
          <li>
            <Button small onClick={() => setShown(shown + 4 * PAGE)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
    </Card>
  );
}

function Row({
  item,
  ticked,
  onTick,
}: {
  item: Item;
  ticked: boolean;
  onTick(on: boolean): void;
}): ReactNode {
  const { state, kind, from, to, description, notes, files } = item;
  const [open, setOpen] = useState(false);
  const choosable = state !== "REFUSED" && !(state === "GONE" && kind === "AGENT");
  return (
    <li>
      {choosable ? (
        <label title={from}>
          <input type="checkbox" checked={ticked} onChange={({ target }) => onTick(target.checked)} />
          {to}
        </label>
      ) : (
        <strong>{from}</strong>
      )}
      {description && state !== "REFUSED" && (
        <p className="muted skill-about" dir="auto">
          {description}
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="faint">
          <Sentence text={note} />
        </p>
      ))}
      {files.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>What would change</summary>
          {open && <LazyDiffs files={files} />}
        </details>
      )}
    </li>
  );
}
