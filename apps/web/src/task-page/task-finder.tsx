import { type ReactNode, useState } from "react";
import { useTaskPages } from "../board/task-list-query.ts";
import { Finder } from "../search/finder.tsx";
import { useSearch } from "../search/use-search.ts";
import { useProject } from "../shell/project.ts";
import { isClosed, StatusIcon, statuses } from "../tasks/status.tsx";

interface TaskFinderProps {
  label: string;
  except: string[];
  onPick(id: string): void;
  onClose(): void;
}

/** Offers the project's newest open tasks, or those that a search finds. */
export function TaskFinder({ label, except, onPick, onClose }: TaskFinderProps): ReactNode {
  const project = useProject().key;
  const [text, setText] = useState("");
  const newest = useTaskPages({ status: statuses.filter((status) => !isClosed(status)) }, "NEWEST");
  const { hits, searching, refusal } = useSearch(text, { project, first: 20 });
  const found = text.trim() ? hits.flatMap(({ task }) => task ?? []) : newest.nodes;
  const tasks = [...new Map(found.map((task) => [task.id, task])).values()].filter(
    ({ id }) => !except.includes(id),
  );
  const items = tasks.map(({ id, key, title, status }) => ({
    id,
    pick() {
      onClose();
      onPick(id);
    },
    content: (
      <>
        <StatusIcon status={status} named />
        <span className="task-key">{key}</span>
        <span className="truncate">{title}</span>
      </>
    ),
  }));
  return (
    <Finder
      {...{ label, text, items, onClose }}
      refusal={text.trim() ? refusal : newest.refusal}
      searching={text.trim() ? searching : !newest.data && !newest.refusal}
      onText={setText}
    />
  );
}
