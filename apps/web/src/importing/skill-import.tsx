import { CircleCheck, FolderUp } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { shortOid } from "../memory/places.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/fields.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { countsOf, SkillPreview } from "./skill-preview.tsx";
import { type Report, useSkillImport } from "./use-skill-import.ts";

const Sources = graphql(`
  query MemorySources($key: String!) { project(key: $key) { id memorySources { name url sourceCommit itemCount } } }
`);

export function SkillImport(): ReactNode {
  const { key } = useProject();
  const [url, setUrl] = useState("");
  const [into, setInto] = useState("");
  const state = useSkillImport(key, into);
  const { work, preview, done, refusal, look } = state;
  const input = useRef<HTMLInputElement>(null);
  const sources = useRead(Sources, { key }, { on: ["memory"] }).data?.project.memorySources ?? [];
  const busy = Boolean(work);
  return (
    <>
      <Card title="Source">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            if (!busy && url.trim()) void look(url);
          }}
        >
          <p className="muted">
            Agent Skills, Claude Code's sub-agents, Cursor's rules or a Paperclip package. You see a preview
            before anything changes.
          </p>
          <TextField
            label="Git URL"
            hint="A repository, or the page of a folder in it."
            placeholder="https://github.com/team/skills"
            value={url}
            onChange={setUrl}
          />
          <TextField
            label="Group (optional)"
            hint="A folder for the new skills, which you can then give to an agent as one."
            value={into}
            onChange={setInto}
            onBlur={state.regroup}
          />
          <div className="row wrap">
            <Button type="submit" look={preview ? undefined : "primary"} disabled={busy || !url.trim()}>
              Preview
            </Button>
            <span className="muted">or</span>
            <Button icon={FolderUp} disabled={busy} onClick={() => input.current?.click()}>
              Choose a folder
            </Button>
          </div>
          <input
            ref={input}
            type="file"
            hidden
            {...{ webkitdirectory: "" }}
            onChange={({ target }) => {
              if (target.files?.length) void look([...target.files]);
              target.value = "";
            }}
          />
          {work === "preview" && (
            <div className="stack tight import-progress">
              <span className="muted">Reading the source</span>
              <progress aria-label="Progress" />
            </div>
          )}
          {!preview && <Problem refusal={refusal} />}
        </form>
      </Card>
      {preview && <SkillPreview report={preview} state={state} />}
      {done && <Done report={done} />}
      {sources.length > 0 && !preview && (
        <Card flush title="Imported before">
          <ul className="rows import-sample">
            {sources.map(({ name, url, sourceCommit, itemCount }) => (
              <li key={name}>
                <span className="grow truncate">{name}</span>
                <span className="faint">
                  {counted(itemCount, "item")}
                  {sourceCommit && ` at ${shortOid(sourceCommit)}`}
                </span>
                <Button
                  small
                  disabled={busy}
                  aria-label={`Update ${name}`}
                  onClick={() => (url ? look(url) : input.current?.click())}
                >
                  Update
                </Button>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function Done({ report: { items, commit } }: { report: Report }): ReactNode {
  const { key } = useProject();
  return (
    <div className="notice good" role="status">
      <CircleCheck />
      <span className="grow">Imported {countsOf(items.filter(({ chosen }) => chosen)) || "nothing"}.</span>
      {commit && (
        <LinkButton small href={paths.commit(key, commit.oid)}>
          View the commit
        </LinkButton>
      )}
    </div>
  );
}
