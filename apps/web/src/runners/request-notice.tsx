import { Laptop } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { RunnerRequest } from "./runner-request.tsx";

export const Request = graphql(`
  fragment Request on RunnerRequest {
    id kind
    agent { __typename id name }
    owner { __typename id name }
  }
`);

export function RequestNotice({
  task,
  request,
}: {
  task: string;
  request: ResultOf<typeof Request>;
}): ReactNode {
  const { id, kind, agent, owner } = request;
  const isOwner = owner.id === useViewer().id;
  const [deciding, setDeciding] = useState(false);
  return (
    <div className="notice warn" role="status">
      <Laptop />
      <p className="grow">
        {agent.name} runs on {isOwner ? "your" : `${owner.name}'s`} machine, and waits for{" "}
        {isOwner ? "your" : "their"} approval to {kind === "REVIEW" ? "review" : "work on"} this task.
      </p>
      {isOwner && (
        <Button small onClick={() => setDeciding(true)}>
          Read and decide
        </Button>
      )}
      {deciding && (
        <Dialog title="Run this on your machine?" onClose={() => setDeciding(false)}>
          <RunnerRequest request={id} task={task} />
        </Dialog>
      )}
    </div>
  );
}
