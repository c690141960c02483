import { type ImportReport, type ImportRequest, importTasks } from "@dugout/client/import";
import { ApiError, type Client } from "./client.ts";

/** Imports as `client`. `files` has each one's bytes, text or JSON by its name. */
export function importAs(
  client: Client,
  project: string,
  files: Record<string, unknown>,
  options: Partial<ImportRequest> = {},
): Promise<ImportReport> {
  const blobs = Object.entries(files).map(([name, given]) => ({
    name,
    content: new Blob([
      typeof given === "string" || Buffer.isBuffer(given) ? (given as string) : JSON.stringify(given),
    ]),
  }));
  const server = { url: client.server.url, token: client.token };
  return importTasks(server, { project, files: blobs, ...options }).catch((error) => {
    throw error.name === "DugoutError" ? new ApiError(error.code, error.message, error.details) : error;
  });
}

const TASK = `key title description status priority dueOn createdAt closedAt subtaskCount openSubtaskCount
  creator { name } imported { key status assignee } labels { name } parent { key } blockedBy { key }
  thread(first: 50) { nodes { createdAt author { name } ... on Comment { body } } }`;

/** A project's tasks by their numbers, in a form that is the same in any project. */
export async function importedBoard(client: Client, project: string): Promise<Record<string, any>> {
  const query = `query ($after: String) { project(key: "${project}") { tasks(first: 100, after: $after) {
    nodes { ${TASK} } pageInfo { hasNextPage endCursor } } } }`;
  const numberOf = (task) => task && Number(task.key.split("-")[1]);
  const board = {};
  for (let page: any; !page || page.pageInfo.hasNextPage; ) {
    page = (await client.ask(query, { after: page?.pageInfo.endCursor })).tasks;
    for (const { key, creator, labels, parent, blockedBy, thread, ...task } of page.nodes) {
      board[numberOf({ key })] = {
        ...task,
        author: creator?.name,
        labels: labels.map(({ name }) => name),
        parent: numberOf(parent),
        blockedBy: blockedBy.map(numberOf),
        thread: thread.nodes.map(({ createdAt, author, body }) => [
          createdAt.slice(0, 16),
          author?.name,
          body,
        ]),
      };
    }
  }
  return board;
}

/** The places of the notes whose sentence matches. */
export function noted({ notes }: ImportReport, what: RegExp): string[] {
  return notes.filter((note) => what.test(note.what)).flatMap(({ where }) => where);
}
