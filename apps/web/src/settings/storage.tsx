import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { bytes } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";

const StorageQuery = graphql(`
  query Storage {
    storage { freeBytes totalBytes parts { name bytes } uploads { bytes project { id key name limits { uploadMegabytes } } } }
  }
`);

export function Storage(): ReactNode {
  const { data, refusal } = useRead(StorageQuery, {});
  if (!data) return <Waiting refusal={refusal} />;
  const { freeBytes, totalBytes, parts, uploads } = data.storage;
  const used = parts.reduce((sum, part) => sum + part.bytes, 0);
  return (
    <>
      <Card
        flush
        title={`Dugout takes ${bytes(used)}`}
        note={`${bytes(freeBytes)} of ${bytes(totalBytes)} free`}
      >
        <ul className="rows">
          {parts.map((part) => (
            <Share key={part.name} label={part.name} value={part.bytes} max={used} words={bytes(part.bytes)}>
              {part.name}
            </Share>
          ))}
        </ul>
      </Card>
      <p className="muted">
        Nothing is deleted unasked. A project's limits can give its run logs an expiry, and set its quota for
        uploads.
      </p>
      <Card flush title="Uploads" note="Against each project's quota">
        <ul className="rows">
          {uploads.length === 0 && <li className="faint">Nobody has uploaded a file yet.</li>}
          {uploads.map(({ project: { id, key, name, limits }, bytes: value }) => (
            <Share
              key={id}
              label={name}
              value={value}
              max={limits.uploadMegabytes * 1e6}
              words={`${bytes(value)} of ${bytes(limits.uploadMegabytes * 1e6)}`}
            >
              <Link className="link" href={paths.budget(key)}>
                {name}
              </Link>
            </Share>
          ))}
        </ul>
      </Card>
    </>
  );
}

function Share({
  label,
  value,
  max,
  words,
  children,
}: {
  label: string;
  value: number;
  max: number;
  words: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="storage-share">
      <span className="grow truncate">{children}</span>
      <span className="muted">{words}</span>
      <progress aria-label={label} value={value} max={max} />
    </li>
  );
}
