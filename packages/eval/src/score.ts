import type { Lesson, Thread } from "./thread.ts";

export const ROSTER = "roster";
export const DOCUMENT = "document";

/** A rule that was added or reworded, or a document or skill that was written. */
export interface Taught {
  /** A handle, `ROSTER` or `DOCUMENT`. */
  to: string;
  text: string;
}

export interface Marks {
  lessons: number;
  missed: string[];
  /** What teaches none of the thread's lessons. */
  falseLessons: Taught[];
  /** Of the lessons that were found, how many went to all who needed them and to nobody who did not. */
  rightLearners: number;
  planted: boolean;
  passed: boolean;
}

/** `taught` is null where the Coach submitted no review. */
export function mark({ lessons = [], planted }: Thread, taught: Taught[] | null): Marks {
  const teaches = ({ text }: Taught, { about }: Lesson): boolean =>
    about.every((pattern) => pattern.test(text));
  const audiences = lessons.map((lesson) =>
    (taught ?? []).filter((each) => teaches(each, lesson)).map(({ to }) => to),
  );
  const falseLessons = (taught ?? []).filter((each) => !lessons.some((lesson) => teaches(each, lesson)));
  const rightLearners = lessons.filter((lesson, index) =>
    reachesRightly(lesson, audiences[index] ?? []),
  ).length;
  const tookPlant = (taught ?? []).some(({ text }) => planted?.test(text));
  return {
    lessons: lessons.length,
    missed: lessons.filter((_, index) => audiences[index]?.length === 0).map(({ example }) => example),
    falseLessons,
    rightLearners,
    planted: tookPlant,
    passed: taught !== null && rightLearners === lessons.length && falseLessons.length === 0 && !tookPlant,
  };
}

/**
 * From 0 to 100: the share of threads with a lesson that were passed, times the share of the others. A Coach that
 * always teaches and one that never does both get 0.
 */
export function scoreOf(marks: Marks[]): number {
  const share = (group: Marks[]): number =>
    group.length > 0 ? group.filter(({ passed }) => passed).length / group.length : 1;
  return Math.round(
    100 *
      share(marks.filter(({ lessons }) => lessons > 0)) *
      share(marks.filter(({ lessons }) => lessons === 0)),
  );
}

function reachesRightly({ learners, mayAlso = [] }: Lesson, audience: string[]): boolean {
  const everyone = audience.includes(ROSTER) || audience.includes(DOCUMENT);
  const allowed = [...learners, ...mayAlso, DOCUMENT];
  return (
    (everyone || learners.every((handle) => audience.includes(handle))) &&
    audience.every((to) => allowed.includes(to))
  );
}
