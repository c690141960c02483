import { storableDeep } from "../../kernel/index.ts";
import { shortened } from "../../runs/index.ts";
import { type ForgeApi, type ForgeNote, markOf, type Writers } from "../../workspaces/index.ts";
import { sizeOf } from "../briefing/briefing-budget.ts";
import { quotationsIn } from "../guards/corrections.ts";
import { COMMENTS_BYTES, describeComment } from "./history-briefing.ts";
import type { LeftOut, PastComment } from "./study.ts";

const PULLS_AT_ONCE = 4;
const BODY_CHARACTERS = 1000;
const LINE_CHARACTERS = 160;
/** GitHub's apps, GitLab's access tokens, and the accounts that teams make for their bots. */
const BOT =
  /\[bot\]$|(^|[-_.])(bot|ci)($|[-_.\d])|^(renovate|dependabot|copilot|gitea-actions|forgejo-actions)/i;
/** Praise, or a command to a bot. A word parts its two runs of signs, or a long run would take quadratic time. */
const NO_CORRECTION =
  /^\/\w|^[^\p{L}\p{N}]*((lgtm|looks good( to me)?|thanks|thank you|approved|done|ok|nice|1)[^\p{L}\p{N}]*)?$/iu;

/** The newest first, until the briefing is full. Nothing more is asked of the forge after that. */
export async function gatherComments(
  forge: ForgeApi,
  count: number,
): Promise<{ pulls: number; comments: PastComment[]; leftOut: LeftOut }> {
  const merged = storableDeep(await forge.listMerged(count));
  const leftOut: LeftOut = { outsiders: 0, bots: 0, ownWork: 0, noRoom: 0 };
  const comments: PastComment[] = [];
  const writers: Writers = new Map();
  let [room, pulls] = [COMMENTS_BYTES, 0];
  while (pulls < merged.length && leftOut.noRoom === 0) {
    const batch = merged.slice(pulls, pulls + PULLS_AT_ONCE);
    const reviews = storableDeep(
      await Promise.all(batch.map(({ number }) => forge.reviews(number, writers))),
    );
    pulls += batch.length;
    for (const [index, { number, title, author }] of batch.entries()) {
      let place = 0;
      for (const note of reviews[index]?.notes.filter(saysSomething) ?? []) {
        const { login, url, body } = note;
        const cause = BOT.test(login)
          ? "bots"
          : !note.writer
            ? "outsiders"
            : login === author
              ? "ownWork"
              : null;
        if (cause) {
          leftOut[cause]++;
          continue;
        }
        const comment = {
          id: `${number}.${++place}`,
          pull: number,
          title: shortened(title, LINE_CHARACTERS),
          login,
          url: url && /^https?:\/\/\S+$/.test(url) ? url : null,
          path: note.place ? shortened(note.place.path, LINE_CHARACTERS) : null,
          code: note.place?.code ? shortened(note.place.code.trim(), LINE_CHARACTERS) : null,
          body: shortened(body.trim(), BODY_CHARACTERS),
        };
        room -= sizeOf(describeComment(comment, (heading, text) => `## [mark..] ${heading}\n${text}\n\n`));
        if (room < 0) leftOut.noRoom++;
        else comments.push(comment);
      }
    }
  }
  return { pulls, comments, leftOut };
}

/** A comment that is mostly a quotation is no correction, and neither is what Dugout itself has posted. */
function saysSomething(note: ForgeNote): boolean {
  return !markOf(note) && !NO_CORRECTION.test(note.body.trim()) && quotationsIn(note.body) !== null;
}
