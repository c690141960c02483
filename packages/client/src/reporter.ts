import type { Connection } from "./connection.ts";
import { hasCode } from "./error.ts";
import { graphql } from "./graphql.ts";
import type { HandBack, Usage } from "./run.ts";

const reportRun = graphql(
  "mutation ($input: ReportRunInput!) { reportRun(input: $input) { status task { handBack { reason requestedBy { handle } } } } }",
);

/** These keep a report well below the server's limits. It cuts lines shorter still, and says so. */
const REPORT_LINES = 2000;
const REPORT_CHARACTERS = 200_000;
const LINE_CHARACTERS = 50_000;

interface Report {
  log: string[];
  characters: number;
  usage: Usage;
  sent: Promise<void>;
}

/** Sends a run's log and usage one report at a time. Each is numbered, so that a repeated one counts once. */
export class Reporter {
  /** Undefined until the first report is answered. */
  handBack: HandBack | null | undefined;
  private open: Report | undefined;
  private last = Promise.resolve();
  private count = 0;

  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
    private readonly onEnded: () => void,
  ) {}

  log(lines: string[]): Promise<void> {
    for (const line of lines.flatMap((text) => String(text).split(/\r?\n/))) {
      const report = this.next();
      report.log.push(line.slice(0, LINE_CHARACTERS));
      report.characters += line.length;
      if (report.log.length >= REPORT_LINES || report.characters >= REPORT_CHARACTERS) this.open = undefined;
    }
    return this.last;
  }

  use(usage: Usage): Promise<void> {
    const report = this.next();
    for (const name of ["inputTokens", "cachedTokens", "outputTokens", "cost"] as const) {
      const amount = usage[name];
      if (amount !== undefined) report.usage[name] = (report.usage[name] ?? 0) + amount;
    }
    return report.sent;
  }

  renewLease(): Promise<void> {
    return this.next().sent;
  }

  flushed(): Promise<void> {
    return this.last;
  }

  private next(): Report {
    if (this.open) return this.open;
    const report: Report = {
      log: [],
      characters: 0,
      usage: {},
      sent: this.last.then(() => this.send(report)),
    };
    this.last = report.sent;
    this.open = report;
    return report;
  }

  private async send(report: Report): Promise<void> {
    if (this.open === report) this.open = undefined;
    const input = { number: ++this.count, log: report.log, ...report.usage };
    try {
      const answer = await this.connection.persistently(reportRun, { input }, this.signal);
      this.handBack = answer.reportRun.task?.handBack ?? null;
      if (answer.reportRun.status !== "RUNNING") this.onEnded();
    } catch (error) {
      if (hasCode(error, "UNAUTHENTICATED")) this.onEnded();
      else if (!this.signal.aborted) this.connection.onError(error);
    }
  }
}
