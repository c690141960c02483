import { Laptop } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Copyable } from "../ui/copyable.tsx";
import { Problem } from "../ui/problem.tsx";
import { unservedAgents, useTeams } from "./agent-choice.tsx";
import { ProgramProblem } from "./program-problem.tsx";
import { Program } from "./runner-query.ts";

const ServerMachine = graphql(`query ServerMachine { serverMachine { name programs { ...Program } } }`, [
  Program,
]);
const Start = graphql(`
  mutation StartServerRunner($agents: [ID!], $program: String) { startServerRunner(agents: $agents, program: $program) { id } }
`);

/** One click where the browser is on the server's own machine, and one command anywhere else. */
export function AddRunner({ serverHasOne = false }: { serverHasOne?: boolean }): ReactNode {
  const { globalAdmin } = useViewer();
  const programs =
    useRead(ServerMachine, {}, { pause: !globalAdmin || serverHasOne }).data?.serverMachine?.programs ?? [];
  const teams = useTeams();
  const start = useAction(Start);
  const ready = programs.filter(({ problem }) => !problem);
  return (
    <div className="stack">
      {teams && ready.length > 0 && (
        <>
          <div className="row wrap">
            {ready.map(({ id, name }) => (
              <Button
                key={id}
                look="primary"
                icon={Laptop}
                pending={start.pending}
                onClick={() => start.run({ agents: unservedAgents(teams), program: id })}
              >
                Use {name} on this machine
              </Button>
            ))}
          </div>
          <p className="muted">
            It uses your sign-in, works inside its own sandbox, and takes the agents that nothing runs yet.
            Its vendor's terms govern the use of your plan.
          </p>
        </>
      )}
      {programs.map((program) => (
        <ProgramProblem key={program.id} program={program} />
      ))}
      <Problem refusal={start.refusal} />
      <p className="muted">
        {ready.length > 0 ? "On another machine" : "On the machine where Claude Code or Codex is signed in"},
        run this in the folder where Dugout is checked out or installed, and open the link that it prints:
      </p>
      {/* Without the flag, npx in any other folder would offer to download whatever package has that name. */}
      <Copyable
        label="The runner's command"
        text={`npx --no-install dugout runner --url ${location.origin}`}
      />
    </div>
  );
}
