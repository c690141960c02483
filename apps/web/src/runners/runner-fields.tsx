import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { SelectField, TextField } from "../ui/fields.tsx";
import type { Binding } from "../ui/use-form.ts";
import { ProgramProblem } from "./program-problem.tsx";
import { programOptions, type Runner, usualProgram } from "./runner-query.ts";

/** What a form's values come to, where they name no runner or program that there is. */
export function placeAmong(
  runners: readonly Runner[],
  values: { runner: string; program: string },
): { runner: Runner | undefined; program: string } {
  const runner = runners.find(({ id }) => id === values.runner) ?? runners[0];
  const programs = runner?.programs ?? [];
  return {
    runner,
    program: programs.some(({ id }) => id === values.program) ? values.program : usualProgram(programs),
  };
}

type Props = { runners: readonly Runner[] } & Record<"runner" | "program" | "model", Binding<string>>;

/** Where one agent runs. */
export function RunnerFields({ runners, runner, program, model }: Props): ReactNode {
  const place = placeAmong(runners, { runner: runner.value, program: program.value });
  if (!place.runner) {
    return (
      <p className="muted">
        You have no runner yet, and nobody has offered one to this project.{" "}
        <Link className="link" href={paths.runners}>
          Add a runner
        </Link>
      </p>
    );
  }
  const { id, programs, viewerIsOwner, owner } = place.runner;
  return (
    <>
      <div className="form-row">
        <SelectField
          label="Runner"
          options={runners.map((each) => ({
            value: each.id,
            label: each.online ? each.name : `${each.name} (offline)`,
          }))}
          hint={`It takes only what ${viewerIsOwner ? "you" : owner.name} filed, woke or approved.`}
          {...runner}
          value={id}
        />
        <SelectField label="Program" options={programOptions(programs)} {...program} value={place.program} />
        <TextField label="Model" placeholder="The program's own choice" {...model} />
      </div>
      <ProgramProblem program={programs.find((each) => each.id === place.program)} />
    </>
  );
}
