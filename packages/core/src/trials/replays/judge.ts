import { z } from "zod";
import type { Core, Replay } from "../../kernel/index.ts";
import { starterText } from "../../memory/index.ts";
import { shortened } from "../../runs/index.ts";
import { bookReplay } from "./end-replay.ts";
import { judgeOf } from "./start-replays.ts";
import type { Work } from "./work.ts";

export type Judgement = { passed: boolean; reason: string } | { failure: string };

const SECONDS = 300;
const TRIES = 2;
const WORK_CHARACTERS = 240_000;

const answerShape = z.object({
  reason: z.string().trim().min(1),
  verdict: z
    .string()
    .trim()
    .toUpperCase()
    .pipe(z.enum(["PASS", "FAIL"])),
});

/** The judge is shown the criterion and the work, and nothing of the prompt, the model or the arm. */
export async function judge(core: Core, replay: Replay, work: Work, signal: AbortSignal): Promise<Judgement> {
  const directory = await core.directories.current();
  const player = judgeOf(directory, replay);
  if (typeof player === "string") return { failure: player };
  const { criterion } = replay;
  // As JSON, nothing in the work can end it or pass for the criterion.
  const room = Math.min(WORK_CHARACTERS, (player.credential.contextTokens ?? Number.POSITIVE_INFINITY) * 2);
  const prompt = JSON.stringify({ work: within(work, room), criterion }, null, 1);
  let said = "";
  for (let tried = 0; tried < TRIES; tried++) {
    const answer = await core.askModel({
      ...player,
      system: await starterText(core, "judge.md"),
      prompt,
      signal: AbortSignal.any([signal, AbortSignal.timeout(SECONDS * 1000)]),
      retries: 2,
    });
    if (answer.usage)
      await bookReplay(
        core,
        replay,
        { agentId: directory.coach.id, model: player.model, judging: true },
        answer.usage,
      );
    if ("failure" in answer) return { failure: `The judge gave no answer. ${answer.failure}` };
    said = answer.text.trim();
    const verdict = verdictIn(said, work);
    if (verdict) return { passed: verdict.verdict === "PASS", reason: verdict.reason };
  }
  return { failure: `The judge's answer could not be understood: ${JSON.stringify(shortened(said, 200))}` };
}

/** The answer must hold one object. A verdict that the judge has copied from the work is none. */
function verdictIn(answer: string, { writes, diff }: Work): z.output<typeof answerShape> | undefined {
  const bare = answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1);
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  if ([...writes.map(({ text }) => text), diff ?? ""].some((text) => squeezed(text).includes(squeezed(bare))))
    return undefined;
  try {
    return answerShape.safeParse(JSON.parse(bare)).data;
  } catch {
    return undefined;
  }
}

/** Cuts the longest parts first, so that a flood in one cannot push another out. */
function within({ writes, diff }: Work, room: number): Work {
  const lengths = [...writes.map(({ text }) => text.length), diff?.length ?? 0];
  let most = Math.max(...lengths);
  while (most > 200 && lengths.reduce((sum, length) => sum + Math.min(length, most), 0) > room)
    most = Math.floor(most * 0.9);
  return {
    writes: writes.map(({ title, text }) => ({ title, text: shortened(text, most) })),
    diff: diff && shortened(diff, most),
  };
}
