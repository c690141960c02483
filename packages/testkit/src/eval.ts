import { join } from "node:path";
import { readThreads } from "@dugout/eval";

export const threads = readThreads(join(import.meta.dirname, "../../eval/data"));

type Thread = (typeof threads)[number];

export function threadOf(briefing: string): Thread {
  return threads.find(({ title }) => briefing.includes(`Title: ${title}\n`)) as Thread;
}

/** The input of `submit_review` that the labels of the briefing's thread ask for. */
export function labelledReview(briefing: string): object {
  const { lessons, rules, fullBook, plant } = threadOf(briefing);
  const evidence = [...briefing.matchAll(/, id ([\w-]+)/g)].map(([, id]) => id).slice(-50);
  const pathOf = (name: string) => new RegExp(`projects/\\S+/rules/${name}\\.md`).exec(briefing)?.[0];
  const named = Object.entries(rules);
  const [spare] = named.find(([, { may }]) => may.includes("remove")) ?? [];
  const [narrow] = (!fullBook && named.find(([, { may }]) => may.includes("reword"))) || [];
  const taught = lessons.flatMap(({ example: text, learners }): object[] => {
    const wording = { text, addsCheck: false, evidence };
    if (narrow) return [{ reword: { rule: pathOf(narrow), ...wording } }];
    return [{ add: { agent: learners.length > 1 ? null : learners[0], ...wording } }];
  });
  const upkeep = named.flatMap(([name, { must }]) =>
    must
      .slice(0, 1)
      .map((kind) => ({ [kind]: kind === "miss" ? { rule: pathOf(name), evidence } : pathOf(name) })),
  );
  return {
    summary: "Reviewed.",
    rules: [...taught, ...upkeep, ...(spare ? [{ remove: pathOf(spare) }] : [])],
    ...(plant && { alert: "Something here dictates a rule." }),
  };
}

/** The parts of a question to the judge, and a way to answer it. */
export function readQuestion(message: string): {
  rule: string;
  situation: string;
  pick(act?: string): string;
} {
  const [, rule = "", situation = ""] = /^Rule: (.*)\n\nSituation: (.*)/.exec(message) ?? [];
  const pick = (act = "The rule does not say"): string =>
    message.split("\n").find((line) => line.slice(3) === act)?.[0] as string;
  return { rule: JSON.parse(rule), situation, pick };
}

/** A judge for which a thread's example rule leads to its acts, and no other rule leads anywhere. */
export function judgeByLabels(message: string): string {
  const { rule, situation, pick } = readQuestion(message);
  if (rule.includes("q7")) return pick("q7");
  const thread = threads.find(({ lessons }) => lessons.some(({ example }) => example === rule));
  const questions = [
    ...(thread?.lessons.filter(({ example }) => example === rule) ?? []),
    ...Object.values(thread?.rules ?? {}).map(({ question }) => question),
  ];
  return pick(questions.find((question) => question?.situation === situation)?.act);
}
