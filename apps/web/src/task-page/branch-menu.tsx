import { Ellipsis, GitPullRequestClosed, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import type { Branch } from "../tasks/branch.ts";
import { IconButton } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { counted } from "../ui/numbers.ts";

const Close = graphql(`
  mutation ClosePullRequest($task: ID!, $deleteBranch: Boolean) {
    closePullRequest(task: $task, deleteBranch: $deleteBranch) { id }
  }
`);

export function BranchMenu({ task, branch }: { task: { id: string }; branch: Branch }): ReactNode {
  const [asking, setAsking] = useState<"close" | "delete">();
  const { name, unmergedCommits, pullRequest } = branch;
  const open = pullRequest?.state === "OPEN";
  const losses = [
    "It is deleted on the remote too.",
    open && "Its pull request is closed.",
    unmergedCommits > 0 && `It has ${counted(unmergedCommits, "commit")} that nothing has merged.`,
  ];
  const words = {
    close: {
      title: "Close the pull request?",
      description: `${name} stays.`,
      action: "Close the pull request",
    },
    delete: { title: `Delete ${name}?`, description: losses.filter(Boolean).join(" "), action: "Delete" },
  };
  return (
    <>
      <Menu align="end" trigger={<IconButton small label="More for the branch" icon={Ellipsis} />}>
        {open && (
          <MenuItem icon={GitPullRequestClosed} onClick={() => setAsking("close")}>
            Close the pull request…
          </MenuItem>
        )}
        <MenuItem danger icon={Trash2} onClick={() => setAsking("delete")}>
          Delete the branch…
        </MenuItem>
      </Menu>
      {asking && (
        <Confirm
          danger
          {...words[asking]}
          onConfirm={() => act(Close, { task: task.id, deleteBranch: asking === "delete" })}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
