import { Search } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useEffect, useState } from "react";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Problem } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { HitSummary, hitPath } from "./hit.tsx";
import { type Hit, SearchQuery, useSearch } from "./use-search.ts";

const SHOWN = 50;

export function SearchPage(): ReactNode {
  const { withArchived: projects } = useViewer();
  const setParams = useSetParams();
  const asked = useParam("q");
  const project = useParam("in");
  const [text, setText] = useState(asked);
  const { hits, searching, refusal } = useSearch(text, { project: project || undefined, first: SHOWN });
  // The address follows the box a moment later, and must not overwrite what was typed meanwhile.
  useEffect(() => {
    if (document.activeElement?.getAttribute("type") !== "search") setText(asked);
  }, [asked]);

  return (
    <Page title="Search" width="narrow">
      <search className="search-box">
        <TextField
          label="Search"
          hideLabel
          type="search"
          autoFocus
          placeholder="Words, or a task's key"
          value={text}
          refusal={refusal}
          onChange={(q) => {
            setText(q);
            setParams({ q });
          }}
        />
        <SelectField
          label="Project"
          hideLabel
          value={project}
          options={[
            { value: "", label: "All projects" },
            ...projects.map(({ key, name }) => ({ value: key, label: name })),
          ]}
          onChange={(key) => setParams({ in: key })}
        />
      </search>
      {hits.length > 0 ? (
        <div className="card rows clipped">
          <Hits
            key={`${project} ${text}`}
            hits={hits}
            text={text}
            project={project || undefined}
            settled={!searching}
          />
        </div>
      ) : searching ? (
        <Waiting />
      ) : (
        !refusal && (
          <Empty icon={Search} title={text.trim() ? "Nothing found" : "Search everything"}>
            Titles, descriptions, comments and the memory's files are searched. Try a few words, or a task's
            key.
          </Empty>
        )
      )}
    </Page>
  );
}

interface HitsProps {
  hits: readonly Hit[];
  text: string;
  project: string | undefined;
  /** The hits are those of this text. */
  settled: boolean;
}

/** One page, and on request those that follow it. */
function Hits({ hits, text, project, settled }: HitsProps): ReactNode {
  const [more, setMore] = useState(false);
  const variables = { text: text.trim(), project, first: SHOWN, after: hits.at(-1)?.cursor };
  const { data, refusal } = useRead(SearchQuery, variables, { pause: !more });
  return (
    <>
      {hits.map((hit) => (
        <Link key={hitPath(hit)} href={hitPath(hit)} prefetch={false}>
          <HitSummary hit={hit} text={text} />
        </Link>
      ))}
      {data && <Hits hits={data.search} text={text} project={project} settled />}
      {!data && settled && hits.length === SHOWN && (
        <div>
          <Button small look="quiet" pending={more && !refusal} onClick={() => setMore(true)}>
            Show more
          </Button>
          <Problem refusal={refusal} />
        </div>
      )}
    </>
  );
}
