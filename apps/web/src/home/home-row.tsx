import Link from "next/link";
import type { ReactNode } from "react";
import { Sentence } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";

interface HomeRowProps {
  href: string;
  /** An icon or an avatar. */
  mark: ReactNode;
  /** Without a task, the row is about the project. */
  task: { key: string; title: string } | null;
  project: { name: string };
  text: string;
  at?: string;
}

/** What it is about, and under that a sentence. */
export function HomeRow({ href, mark, task, project, text, at }: HomeRowProps): ReactNode {
  return (
    <Link className="home-row" href={href} prefetch={false}>
      {mark}
      <span className="grow">
        <span className="row">
          {task && <span className="task-key">{task.key}</span>}
          <span className="grow truncate task-title" dir="auto">
            {task?.title ?? project.name}
          </span>
          {at && (
            <span className="task-time faint">
              <Time at={at} />
            </span>
          )}
        </span>
        <span className="muted home-reason">
          <Sentence text={text} />
        </span>
      </span>
    </Link>
  );
}
