import type { Duplex } from "node:stream";
import pg from "pg";
import { DatabaseAway } from "./outage.ts";
import { ReadMeter } from "./read-meter.ts";

const PATIENCE_MS = 2000;

type Lent = (
  error: Error | undefined,
  client: pg.PoolClient | undefined,
  done: (release?: unknown) => void,
) => void;

/**
 * A database that has gone silent closes no connection, so queries on it would wait for ever.
 * When nothing has come back for a while, this asks on a new connection whether it is still there.
 * If not, it fails all that waits, and all that comes until the database is back.
 */
export class WatchedPool extends pg.Pool {
  private readonly lent = new Set<pg.PoolClient>();
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly metered = new Map<pg.PoolClient, () => void>();
  private answered = true;
  private away = false;
  private probing = false;
  private readonly watchdog = setInterval(() => void this.check(), PATIENCE_MS / 2).unref();

  constructor(private readonly config: pg.PoolConfig) {
    super(config);
    // A connection that breaks while it is lent out fails its query; the event must not end the process.
    this.on("connect", (client) => client.on("error", () => {}));
    this.on("acquire", (client) => this.lent.add(client));
    this.on("release", (_, client) => {
      this.lent.delete(client);
      this.metered.get(client)?.();
      this.metered.delete(client);
      this.answered = true;
    });
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(lent: Lent): void;
  override connect(lent?: Lent): Promise<pg.PoolClient> | undefined {
    if (!lent)
      return new Promise((resolve, reject) =>
        this.connect((error, client) => (client ? resolve(client) : reject(error))),
      );
    const fail = (cause: Error): void =>
      lent(new DatabaseAway(cause.message, { cause }), undefined, () => {});
    if (this.away) return void fail(new Error("The database does not answer"));
    const meter = ReadMeter.current;
    this.waiting.add(fail);
    super.connect((error, client, done) => {
      if (!this.waiting.delete(fail)) done();
      else if (error) fail(error);
      else if (meter?.stopped) {
        done();
        fail(new Error("The request has read too much"));
      } else {
        if (meter && client)
          this.metered.set(
            client,
            meter.watch(streamOf(client), () => cutOff(client)),
          );
        lent(undefined, client, done);
      }
    });
  }

  override end(): Promise<void> {
    clearInterval(this.watchdog);
    return super.end();
  }

  private async check(): Promise<void> {
    const stalled = !this.answered && this.lent.size + this.waiting.size > 0;
    this.answered = this.lent.size + this.waiting.size === 0;
    if (this.probing || !(stalled || this.away)) return;
    this.probing = true;
    this.away = (await this.isSilent()) && (this.away || !this.answered);
    this.probing = false;
    if (!this.away) return;
    for (const fail of [...this.waiting])
      if (this.waiting.delete(fail)) fail(new Error("The database does not answer"));
    for (const client of this.lent) cutOff(client);
  }

  /** Even a refusal is an answer. */
  private async isSilent(): Promise<boolean> {
    const probe = new pg.Client({ ...this.config, connectionTimeoutMillis: PATIENCE_MS }).on(
      "error",
      () => {},
    );
    try {
      await probe.connect();
      void probe.end();
      return false;
    } catch (error) {
      return !(error instanceof pg.DatabaseError);
    }
  }
}

/** Ending the client tells the pool at once not to lend it again, where a closed socket is noticed only later. */
function cutOff(client: pg.PoolClient): void {
  void (client as unknown as pg.Client).end();
  streamOf(client).destroy();
}

function streamOf(client: pg.PoolClient): Duplex {
  return (client as unknown as pg.Client).connection.stream;
}
