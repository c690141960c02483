import type { ReactNode } from "react";
import type { Command } from "../search/palette.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Keys } from "../ui/keys.tsx";

const onPages = {
  "Board, list and inbox": [
    ["Next, previous", "j k"],
    ["Between cards", "← ↑ ↓ →"],
    ["Move a task to the next or previous status", "Shift ← →"],
    ["Move a task up or down", "Shift ↑ ↓"],
    ["Select a task", "x"],
    ["Select its column, or the list", "Shift x"],
    ["Filter", "f"],
    ["Open", "Enter"],
  ],
  Task: [
    ["Status, priority, assignee", "s p a"],
    ["Labels, due date, take it", "l d i"],
    ["Rename", "r"],
    ["Edit the description", "e"],
    ["Write a comment", "m"],
    ["Send or save", "mod Enter"],
  ],
  Review: [
    ["Next, previous file", "j k"],
    ["Tick the file as viewed", "v"],
    ["Filter the files", "t"],
  ],
};

export function Shortcuts({ commands, onClose }: { commands: Command[]; onClose(): void }): ReactNode {
  const anywhere = [
    ["Search and commands", "mod k"],
    ...commands.flatMap(({ label, keys }) => (keys ? [[label, keys]] : [])),
  ];
  return (
    <Dialog title="Keyboard shortcuts" size="wide" onClose={onClose}>
      <div className="shortcuts">
        {Object.entries({ Anywhere: anywhere, ...onPages }).map(([place, rows]) => (
          <section key={place} className="stack tight">
            <h3 className="faint">{place}</h3>
            {rows.map(([label, keys = ""]) => (
              <p key={label} className="row">
                <span className="grow">{label}</span>
                <Keys keys={keys} />
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
