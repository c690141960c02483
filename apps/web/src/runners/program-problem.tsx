import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Sentence } from "../ui/problem.tsx";
import type { Program } from "./runner-query.ts";

export function ProgramProblem({
  program,
}: {
  program: Pick<Program, "name" | "problem"> | undefined;
}): ReactNode {
  return (
    program?.problem && (
      <p className="notice warn">
        <TriangleAlert />
        <span>
          {program.name} cannot run yet. <Sentence text={program.problem} />
        </span>
      </p>
    )
  );
}
