import type { ReactNode } from "react";
import { Sentence, Warning } from "../ui/problem.tsx";
import type { Program } from "./runner-query.ts";

export function ProgramProblem({
  program,
}: {
  program: Pick<Program, "name" | "problem"> | undefined;
}): ReactNode {
  return (
    program?.problem && (
      <Warning>
        {program.name} cannot run yet. <Sentence text={program.problem} />
      </Warning>
    )
  );
}
