import { z } from "zod";
import type { ImportedTask, ImportRecord } from "../records.ts";
import { nearestColour } from "./colours.ts";
import { type DateChoices, dayAt } from "./dates.ts";
import { instant, listOf, markdown, word } from "./json-fields.ts";
import { type JsonItem, jsonItems, parseItem } from "./json-items.ts";
import type { TextFile } from "./text-file.ts";
import { statusNamed } from "./vocabulary.ts";

const position = z.number().catch(0);
const member = z.object({ id: word, username: word, fullName: word });
const listShape = z.object({ id: z.string(), name: z.string(), closed: z.boolean().nullish() });
const checklistShape = z.object({
  idCard: z.string(),
  name: word,
  pos: position,
  checkItems: listOf(z.object({ name: z.string(), state: word, pos: position })),
});
const actionShape = z.object({
  id: z.string(),
  date: instant,
  data: z.object({ text: markdown, card: z.object({ id: z.string() }) }),
  memberCreator: member.nullish(),
});
const cardShape = z.object({
  id: z.string(),
  idShort: z.int().nullish(),
  name: z.string(),
  desc: markdown,
  shortUrl: word,
  closed: z.boolean().nullish(),
  idList: word,
  due: instant,
  dueComplete: z.boolean().nullish(),
  dateLastActivity: instant,
  labels: listOf(z.object({ name: word, color: word })),
  idMembers: listOf(z.string()),
  idMemberCreator: word,
  attachments: listOf(z.object({ name: word, url: word })),
  customFieldItems: listOf(z.unknown()),
  badges: z.object({ comments: z.int().nullish() }).nullish(),
});

/** What a card refers to, which may come after it in the file. */
interface Board {
  lists: Map<string, z.output<typeof listShape>>;
  members: Map<string, string>;
  /** These two are by the card's id. */
  checklists: Map<string, z.output<typeof checklistShape>[]>;
  creators: Map<string, string | null>;
}

export function isOfTrello({ list, value }: JsonItem): boolean {
  return list ? list !== "items" : Object.hasOwn(Object(value), "cards");
}

export async function* readTrello(file: TextFile, { timeZone }: DateChoices): AsyncGenerator<ImportRecord> {
  const board: Board = { lists: new Map(), members: new Map(), checklists: new Map(), creators: new Map() };
  for await (const item of jsonItems(file)) {
    if (item.list === "lists") {
      const list = parseItem(listShape, item);
      board.lists.set(list.id, list);
    } else if (item.list === "members") {
      const person = parseItem(member, item);
      board.members.set(person.id ?? "", nameOf(person) ?? "");
    } else if (item.list === "checklists") {
      const checklist = parseItem(checklistShape, item);
      const ofCard = board.checklists.get(checklist.idCard) ?? [];
      board.checklists.set(checklist.idCard, ofCard);
      ofCard.push(checklist);
    } else if (item.list === "actions") {
      const { type } = Object(item.value);
      if (type !== "commentCard" && type !== "createCard") continue;
      const { id, date, data, memberCreator } = parseItem(actionShape, item);
      const author = nameOf(memberCreator);
      if (type === "createCard") board.creators.set(data.card.id, author);
      else
        yield {
          entry: { id, author, body: data.text, createdAt: date },
          on: `trello ${data.card.id}`,
          sourceId: id,
        };
    }
  }
  for await (const item of jsonItems(file))
    if (item.list === "cards") yield* cardRecords(parseItem(cardShape, item), item.place, board, timeZone);
}

function* cardRecords(
  card: z.output<typeof cardShape>,
  place: string,
  board: Board,
  timeZone: string,
): Generator<ImportRecord> {
  const list = board.lists.get(card.idList ?? "");
  const archived = card.closed || list?.closed;
  const named = statusNamed(list?.name ?? "");
  const state = card.dueComplete && named === "BACKLOG" ? "DONE" : named;
  const key = card.idShort ? `#${card.idShort}` : null;
  const note = (what: string, more = ""): ImportRecord => ({
    note: { what, where: (key ?? card.name) + more },
  });
  const task: ImportedTask = {
    id: `trello ${card.id}`,
    key,
    place,
    source: "Trello",
    number: card.idShort ?? null,
    url: card.shortUrl ?? null,
    title: card.name,
    description: [card.desc, ...checklistsOf(board, card.id)].filter(Boolean).join("\n\n"),
    status: archived && state === "BACKLOG" ? "CANCELLED" : state,
    statusName: [list?.name, state !== named && "complete", archived && "archived"]
      .filter(Boolean)
      .join(", "),
    author: board.creators.get(card.id) ?? board.members.get(card.idMemberCreator ?? "") ?? null,
    assignee: card.idMembers.flatMap((id) => board.members.get(id) ?? []).join(", "),
    labels: card.labels.map(({ name, color }) => ({ name: name || (color ?? ""), ...nearestColour(color) })),
    dueOn: card.due && dayAt(Date.parse(card.due), timeZone),
    // An id begins with the second in which it was made.
    createdAt: /^[0-9a-f]{24}$/.test(card.id)
      ? new Date(Number(`0x${card.id.slice(0, 8)}`) * 1000).toISOString()
      : null,
    updatedAt: card.dateLastActivity,
    commentCount: card.badges?.comments ?? null,
  };
  yield { task };
  if (task.status !== state) yield note("Cards that were archived unfinished are cancelled.");
  if (card.customFieldItems.length > 0) yield note("Custom fields are left out.");
  for (const { name, url } of card.attachments)
    yield note("Attachments are left out, since the export only has their addresses.", `: ${name} at ${url}`);
}

function checklistsOf({ checklists }: Board, cardId: string): string[] {
  const byPosition = (a: { pos: number }, b: { pos: number }): number => a.pos - b.pos;
  return (checklists.get(cardId) ?? []).toSorted(byPosition).map(({ name, checkItems }) => {
    const items = checkItems
      .toSorted(byPosition)
      .map((item) => `- [${item.state === "complete" ? "x" : " "}] ${item.name}`);
    return `### ${name || "Checklist"}\n\n${items.join("\n")}`.trimEnd();
  });
}

function nameOf(person: z.output<typeof member> | null | undefined): string | null {
  return person?.fullName || person?.username || null;
}
