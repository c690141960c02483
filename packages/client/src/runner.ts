import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { connect, type DugoutOptions } from "./connect.ts";
import type { Connection } from "./connection.ts";
import { hasCode } from "./error.ts";
import { graphql } from "./graphql.ts";
import type { RunnerHandler } from "./run.ts";
import { claimRunnerRun, executeOnRunner } from "./runner-run.ts";
import { Socket } from "./socket.ts";

/** A coding agent that is installed on the runner's machine. */
export interface Program {
  id: string;
  name: string;
  version?: string | null | undefined;
  /** Why it cannot run, with the fix. The server shows it, and gives its agents no runs. */
  problem?: string | null | undefined;
}

export interface Machine {
  machine: string;
  programs: Program[];
}

export interface ConnectedRunner {
  id: string;
  name: string;
  owner: { handle: string };
  agents: { id: string; handle: string; project: string; program: string; model: string | null }[];
}

export interface RunnerOptions extends Machine {
  /** Stops claiming, and interrupts the runs under way. */
  signal?: AbortSignal | undefined;
  /** Called at the start, and again whenever the runner's agents have changed. */
  onConnect?: ((runner: ConnectedRunner) => unknown) | undefined;
}

const connectRunner = graphql(`mutation ($input: ConnectRunnerInput!) {
  connectRunner(input: $input) { id name owner leaseSeconds agents { id handle project program model } }
}`);
const disconnectRunner = graphql("mutation ($session: String!) { disconnectRunner(session: $session) }");
const runnerOffers = graphql("subscription { runnerOffers { run task } }");

/** Takes the runs of all the agents that were given to one runner, with the token that `pair` got for it. */
export class Runner {
  readonly #connection: Connection;

  constructor(options: DugoutOptions = {}) {
    this.#connection = connect(options);
  }

  /**
   * Calls `handler` for each run, and never for a task on which an earlier call has not returned. Resolves once `signal`
   * has aborted and the handlers have returned. Rejects once the runner is revoked, or another process has its token.
   */
  work(handler: RunnerHandler, options: RunnerOptions): Promise<void> {
    return new Shift(this.#connection, handler, options).work();
  }
}

/** One process's time as a runner. */
class Shift {
  private readonly session = randomUUID();
  private readonly stopping = new AbortController();
  /** The task of each run that was offered and is not yet claimed. */
  private readonly offers = new Map<string, string>();
  /** By task. The server may have given a run up while its handler is still winding down. */
  private readonly underWay = new Map<string, Promise<void>>();
  private claiming = Promise.resolve();
  private greeting: Promise<void> | undefined;
  private greetsAgain = false;
  private refusal: unknown;
  private told: string | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly handler: RunnerHandler,
    private readonly options: RunnerOptions,
  ) {}

  async work(): Promise<void> {
    const { connection, session, options } = this;
    const { signal } = this.stopping;
    setMaxListeners(0, signal);
    const stop = (): void => this.stopping.abort();
    options.signal?.addEventListener("abort", stop);
    if (options.signal?.aborted) return;
    let contact: NodeJS.Timeout | undefined;
    try {
      contact = setInterval(() => this.greet(), ((await this.connect(true)) * 1000) / 3);
      for await (const { runnerOffers: offer } of new Socket(connection).subscribe(
        runnerOffers,
        () => ({}),
        signal,
      )) {
        if (offer.run) this.offers.set(offer.run, offer.task ?? offer.run);
        if (offer.run) this.claimOffers();
        else this.greet();
      }
    } catch (error) {
      if (!signal.aborted) this.refusal = error;
    }
    stop();
    clearInterval(contact);
    options.signal?.removeEventListener("abort", stop);
    await Promise.all([this.claiming, this.greeting]);
    await Promise.all(this.underWay.values());
    // If this is lost, the server notices the silence.
    await connection.once(disconnectRunner, { session }).catch(() => {});
    if (this.refusal) throw this.refusal;
  }

  /** Returns the seconds after which the server takes silence for absence. */
  private async connect(takeOver: boolean): Promise<number> {
    const { machine, onConnect } = this.options;
    const programs = this.options.programs.map(({ id, name, version, problem }) => ({
      id,
      name,
      version,
      problem,
    }));
    const input = { session: this.session, takeOver, machine, programs };
    const answer = await this.connection.persistently(connectRunner, { input }, this.stopping.signal);
    const { leaseSeconds, owner, ...runner } = answer.connectRunner;
    const news = JSON.stringify(runner);
    if (news !== this.told) onConnect?.({ ...runner, owner: { handle: owner } });
    this.told = news;
    return leaseSeconds;
  }

  /** One call at a time, however long an outage lasts. */
  private greet(): void {
    this.greetsAgain = true;
    this.greeting ??= (async (): Promise<void> => {
      while (this.greetsAgain && !this.stopping.signal.aborted) {
        this.greetsAgain = false;
        await this.connect(false).catch((error) => {
          if (!this.stopping.signal.aborted) this.refusal = error;
          this.stopping.abort();
        });
      }
    })().finally(() => {
      this.greeting = undefined;
    });
  }

  /** One at a time, so that the slots go to the runs that were offered first. */
  private claimOffers(): void {
    this.claiming = this.claiming.then(async () => {
      for (const [run, task] of this.offers) {
        if (this.stopping.signal.aborted) return;
        if (this.underWay.has(task)) continue;
        this.offers.delete(run);
        await this.claim(run, task);
      }
    });
  }

  private async claim(run: string, task: string): Promise<void> {
    const { connection, session } = this;
    const { signal } = this.stopping;
    try {
      const { claim } = await connection.persistently(
        claimRunnerRun,
        { run, session, key: randomUUID() },
        signal,
      );
      const done = executeOnRunner({ connection, signal }, run, claim, this.handler)
        .catch((error) => void (signal.aborted || connection.onError(error)))
        .finally(() => {
          this.underWay.delete(task);
          this.claimOffers();
        });
      this.underWay.set(task, done);
    } catch (error) {
      // The server offers a run again as soon as it can start.
      if (!hasCode(error, "CONFLICT") && !hasCode(error, "NOT_FOUND") && !signal.aborted)
        connection.onError(error);
    }
  }
}
