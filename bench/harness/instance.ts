import { once } from "node:events";
import { clusterFolder, clusterSocket } from "@dugout/server/postgres";
import { startCommand } from "@dugout/testkit/command";
import pg from "pg";
import { WebSocket } from "ws";
import { send } from "./http.ts";

export interface Instance {
  url: string;
  pid: number;
  dataDir: string;
  adminToken: string;
  /** The first root field's value, as the admin unless a token is given. Throws on any error. */
  ask<T>(query: string, variables?: object, token?: string): Promise<T>;
  /** On a socket of its own. Resolves, once the server has the subscription, to the function that ends it. */
  subscribe<T>(query: string, onValue: (value: T) => void, token?: string): Promise<() => Promise<void>>;
  /** Makes an agent external, and returns its token. */
  connectAgent(project: string, handle: string, maxConcurrentRuns?: number): Promise<string>;
  /** Straight into its database, to fill it faster than the API could. Move `Sequence.writes` of each project touched. */
  sql<T>(text: string, values?: unknown[]): Promise<T[]>;
  output(): string;
  stop(): Promise<unknown>;
}

interface Answer {
  data?: Record<string, unknown> | null;
  errors?: readonly { message: string }[];
}

/** `program` is another build to run in place of this checkout's. */
export async function startInstance(env: Record<string, string>, program?: string[]): Promise<Instance> {
  const { url, pid, dataDir, adminToken, output, stop } = await startCommand({
    env,
    ...(program && { program }),
  });

  const ask = async <T>(query: string, variables?: object, token = adminToken): Promise<T> =>
    rootValue(
      await send<Answer>(
        "POST",
        `${url}/graphql`,
        { query, variables },
        { authorization: `Bearer ${token}` },
      ),
    );

  async function subscribe<T>(
    query: string,
    onValue: (value: T) => void,
    token = adminToken,
  ): Promise<() => Promise<void>> {
    // The protocol by hand, so that a message costs the shared cores what one of Paperclip's or the floor's does.
    const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
    const exchange = (message: object): Promise<unknown> => {
      socket.send(JSON.stringify(message));
      return once(socket, "answered");
    };
    socket.on("message", (data) => {
      const { id, type, payload } = JSON.parse(String(data)) as {
        id?: string;
        type: string;
        payload: Answer;
      };
      if (type === "error") throw new Error(String(data));
      if (id === "main" && type === "next") onValue(rootValue(payload));
      else if (type !== "next") socket.emit("answered");
    });
    await once(socket, "open");
    await exchange({ type: "connection_init", payload: { authorization: `Bearer ${token}` } });
    socket.send(JSON.stringify({ id: "main", type: "subscribe", payload: { query } }));
    // The protocol acknowledges no subscription, but a few answers after it the server has set it up.
    for (let trip = 0; trip < 8; trip++) {
      await exchange({
        id: `trip ${trip}`,
        type: "subscribe",
        payload: { query: "{ inbox(first: 0) { pageInfo { hasNextPage } } }" },
      });
    }
    return async () => socket.close();
  }

  async function connectAgent(project: string, handle: string, maxConcurrentRuns = 3): Promise<string> {
    const { agent } = await ask<{ agent: { id: string } }>(
      `{ project(key: "${project}") { agent(handle: "${handle}") { id } } }`,
    );
    await ask("mutation ($input: UpdateAgentInput!) { updateAgent(input: $input) { id } }", {
      input: { agent: agent.id, runtime: "EXTERNAL", maxConcurrentRuns },
    });
    return (
      await ask<{ secret: string }>(
        `mutation { createToken(actor: "${agent.id}", name: "bench") { secret } }`,
      )
    ).secret;
  }

  async function sql<T>(text: string, values?: unknown[]): Promise<T[]> {
    const socket = clusterSocket(clusterFolder(dataDir));
    const client = new pg.Client(socket.url);
    try {
      await client.connect();
      return (await client.query(text, values)).rows;
    } finally {
      await client.end();
      socket.release();
    }
  }

  return { sql, url, pid, dataDir, adminToken, ask, subscribe, connectAgent, output, stop: () => stop() };
}

export function rootValue<T>({ data, errors }: Answer): T {
  if (errors) throw new Error(errors[0]?.message);
  return Object.values(data ?? {})[0] as T;
}
