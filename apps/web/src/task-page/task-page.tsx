import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { useLive } from "../api/use-live.ts";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { Thread } from "../threads/thread.tsx";
import { Button } from "../ui/button.tsx";
import { Waiting } from "../ui/states.tsx";
import { BranchCard } from "./branch-card.tsx";
import { Properties } from "./properties.tsx";
import { PropertiesOf } from "./property.tsx";
import { Subtasks } from "./subtasks.tsx";
import { TaskActions } from "./task-actions.tsx";
import { TaskFiles } from "./task-files.tsx";
import { type Task, TaskQuery } from "./task-query.ts";
import { TaskRuns } from "./task-runs.tsx";
import { TextCard, textNames } from "./text-card.tsx";
import { Title } from "./title.tsx";
import { WaitingNotice } from "./waiting-notice.tsx";

const RunState = graphql(`
  subscription RunState($task: ID!) { runState(task: $task) { badge queueReason assigneeLock } }
`);

export function TaskPage(): ReactNode {
  const project = useProject();
  const key = useParam("task").toUpperCase();
  const { data, refusal } = useRead(TaskQuery, { key }, { on: (data) => ["tasks", `task:${data?.task.id}`] });
  const task = data?.task;
  // Why a run is queued can change through other tasks, without an event of this one.
  useLive(RunState, { task: key }, { pause: !task, onData: () => announce(`task:${task?.id}`) });

  const crumbs = [{ label: project.name, href: paths.board(project.key) }];
  if (task?.parent) crumbs.push({ label: task.parent.key, href: paths.task(task.parent.key) });
  return (
    <Page
      title={key}
      tabTitle={task && `${key} ${task.title}`}
      crumbs={crumbs}
      actions={task && <TaskActions task={task} />}
    >
      {task ? <TaskView task={task} /> : <Waiting refusal={refusal} />}
    </Page>
  );
}

function TaskView({ task }: { task: Task }): ReactNode {
  const [folded, setFolded] = useState(true);
  return (
    <div className="task-view">
      <div className="task-head stack">
        <Title task={task} />
        <WaitingNotice task={task} />
      </div>
      <div className="task-side" data-folded={folded}>
        <PropertiesOf value={task}>
          <Properties task={task} />
        </PropertiesOf>
        <Button
          small
          look="quiet"
          className="task-details-toggle"
          icon={folded ? ChevronDown : ChevronUp}
          aria-expanded={!folded}
          onClick={() => setFolded(!folded)}
        >
          {folded ? "More details" : "Fewer details"}
        </Button>
        <TaskRuns task={task} />
      </div>
      <div className="task-body stack">
        {textNames.map((name) => (
          <TextCard key={name} task={task} name={name} />
        ))}
        {task.branch && <BranchCard task={task} branch={task.branch} />}
        <Subtasks task={task} />
        <TaskFiles task={task} />
        <Thread task={task} />
      </div>
    </div>
  );
}
