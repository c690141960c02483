import { CirclePause, Coins } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useStore } from "../api/store.ts";
import { useRead } from "../api/use-read.ts";
import { inboxKinds, kindsThatAsk } from "../inbox/inbox-kinds.ts";
import { openCount } from "../inbox/open-count.ts";
import { RunList } from "../runs/run-list.tsx";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { TaskLine } from "../tasks/task-line.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { counted } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { Cost } from "./cost.tsx";
import { type Home, HomeQuery } from "./home-query.ts";
import { HomeRow } from "./home-row.tsx";
import { useActivity } from "./use-activity.ts";

const FEW = 6;
const ALL = 200;

export function HomePage(): ReactNode {
  const me = useViewer().handle;
  const [whole, setWhole] = useState({ taken: false, stuck: false });
  // A task that is under "Needs you" is left out of "Stuck", so more of those are read than are shown.
  const sizes = { items: FEW, taken: whole.taken ? ALL : FEW, stuck: whole.stuck ? ALL : 2 * FEW + 1 };
  const { data, refusal } = useRead(
    HomeQuery,
    { me, kinds: kindsThatAsk, ...sizes },
    { on: ["activity", "inbox"], keep: true },
  );
  useActivity();
  const showAll = (list: keyof typeof whole): ReactNode =>
    !whole[list] && (
      <div>
        <Button small look="quiet" onClick={() => setWhole({ ...whole, [list]: true })}>
          Show more
        </Button>
      </div>
    );

  return (
    <Page title="Home">
      {data ? (
        <div className="home">
          <div className="home-work">
            <NeedsYou inbox={data.inbox} />
            {data.tasks.nodes.length > 0 && (
              <Card flush title="Taken by you">
                <div className="rows">
                  {data.tasks.nodes.map((task) => (
                    <TaskLine key={task.id} task={task} />
                  ))}
                  {data.tasks.pageInfo.hasNextPage && showAll("taken")}
                </div>
              </Card>
            )}
            <Stuck {...data} most={whole.stuck ? ALL : FEW} more={showAll("stuck")} />
            <Running {...data} />
          </div>
          <Cost spending={data.spending} />
        </div>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Page>
  );
}

function NeedsYou({ inbox: { nodes, pageInfo } }: Pick<Home, "inbox">): ReactNode {
  const rest = useStore(openCount) - nodes.length;
  return (
    <Card
      flush
      title="Needs you"
      note={nodes.length === 0 && "Nothing right now"}
      actions={
        <LinkButton small look="quiet" href={paths.inbox}>
          {rest > 0 && !pageInfo.hasNextPage ? `${counted(rest, "update")} in the inbox` : "Open the inbox"}
        </LinkButton>
      }
    >
      {nodes.length > 0 && (
        <div className="rows">
          {nodes.map(({ id, kind, task, entry, createdAt, ...item }) => {
            const { name, icon: Icon, tone = "faint" } = inboxKinds[kind];
            const href = task && kind !== "APPROVAL" ? paths.task(task.key, entry?.id) : paths.inbox;
            const mark = <Icon className={tone} role="img" aria-label={name} />;
            const said =
              entry?.__typename === "Comment" ? entry.body.slice(0, 400).replace(/^@\S+\s+|\*\*/g, "") : "";
            const text = `${item.text} ${said}`;
            return <HomeRow key={id} project={item.project} {...{ href, mark, task, text }} at={createdAt} />;
          })}
          {pageInfo.hasNextPage && (
            <Link className="muted" href={paths.inbox}>
              {rest > 0 ? rest.toLocaleString("en") : "Some"} more in the inbox
            </Link>
          )}
        </div>
      )}
    </Card>
  );
}

function Running({ running, queued }: Pick<Home, "running" | "queued">): ReactNode {
  const runs = [...running.nodes, ...queued.nodes];
  const rest = running.totalCount + queued.totalCount - runs.length;
  return (
    <Card
      flush
      title="Running now"
      note={
        runs.length > 0 ? `${running.totalCount} running, ${queued.totalCount} queued` : "No agent is at work"
      }
      actions={
        <LinkButton small look="quiet" href={paths.runs}>
          All runs
        </LinkButton>
      }
    >
      {runs.length > 0 && (
        <RunList runs={runs} brief>
          {rest > 0 && (
            <Link className="muted" href={`${paths.runs}?show=live`}>
              {rest.toLocaleString("en")} more
            </Link>
          )}
        </RunList>
      )}
    </Card>
  );
}

function Stuck({
  stuck,
  inbox,
  most,
  more,
}: Pick<Home, "stuck" | "inbox"> & { most: number; more: ReactNode }): ReactNode {
  const others = stuck.filter(({ task }) => !task || !inbox.nodes.some((item) => item.task?.id === task.id));
  return (
    <Card
      flush
      title="Stuck"
      note={others.length === 0 && (stuck.length > 0 ? "Only what needs you" : "Nothing")}
    >
      {others.length > 0 && (
        <div className="rows">
          {others.slice(0, most).map(({ text, project, task, agent }) => {
            const about = { text, project, task };
            const key = `${project.id} ${task?.id} ${agent?.id}`;
            if (task) {
              const mark = <CirclePause className="warn" />;
              return (
                <HomeRow key={key} {...about} href={paths.task(task.key)} mark={mark} at={task.updatedAt} />
              );
            }
            return agent ? (
              <HomeRow
                key={key}
                {...about}
                href={paths.agentAt(project.key, agent.handle)}
                mark={<Avatar of={agent} />}
              />
            ) : (
              <HomeRow
                key={key}
                {...about}
                href={paths.budget(project.key)}
                mark={<Coins className="warn" />}
              />
            );
          })}
          {others.length > most && more}
        </div>
      )}
    </Card>
  );
}
