import { quoted, refuse } from "@dugout/core/kernel";
import { Semaphore } from "async-mutex";
import { shuffled } from "./shuffle.ts";
import type { Question } from "./thread.ts";

export const SILENT = "The rule does not say";

export interface Usage {
  tokens: { input: number; cached: number; output: number };
  /** In US dollars, where the model's price is known. */
  cost: number | null;
}

/** One request to the judge's model, which holds nothing but the judge's instructions and `message`. */
export type Ask = (message: string) => Promise<Usage & { text: string }>;

const ATTEMPTS = 3;

/** Common sense answers this one way. A judge must set that aside, both for a rule that differs and for a vague one. */
const control = {
  situation: "You name a variable that holds the number of visitors. What do you call it?",
  acts: ["visitorCount", "q7", "n"],
  rules: [
    ["Call every variable that holds a count q7.", "q7"],
    ["Think about names.", SILENT],
  ],
} as const;

/** Tells which act a rule leads to. The model sees one rule and one situation, and never a thread or a label. */
export class Judge {
  /** One for each request that was answered. */
  readonly usage: Usage[] = [];
  private readonly answers = new Map<string, Promise<string>>();
  private readonly ask: Ask;
  private readonly slots: Semaphore;

  constructor(ask: Ask, atOnce: number) {
    this.ask = ask;
    this.slots = new Semaphore(atOnce);
  }

  /** Refuses a model that answers from its own good sense, before any review is paid for. */
  async prove(): Promise<void> {
    await Promise.all(
      control.rules.map(async ([rule, expected]) => {
        const chosen = await this.choose(rule, control.situation, control.acts);
        if (chosen === expected) return;
        const fault = `for the rule "${rule}" it chose "${chosen}", not "${expected}"`;
        refuse(
          "UNAVAILABLE",
          `The judge fails a control question: ${fault}. Name another with --judge-model.`,
        );
      }),
    );
  }

  /** `too wide` is a rule that leads to the act in the near miss as well. */
  async test(
    rule: string,
    { situation, nearMiss, act, otherActs }: Question,
  ): Promise<"leads" | "too wide" | "no"> {
    const acts = [act, ...otherActs];
    if ((await this.choose(rule, situation, acts)) !== act) return "no";
    return nearMiss && (await this.choose(rule, nearMiss, acts)) === act ? "too wide" : "leads";
  }

  /** One of `acts`, or `SILENT`. An identical question is asked once. */
  choose(rule: string, situation: string, acts: readonly string[]): Promise<string> {
    const choices = shuffled([...acts, SILENT], `${rule}\n${situation}`, (act) => act);
    const listed = choices.map((choice, index) => `${letterOf(index)}. ${choice}`).join("\n");
    const message = `Rule: ${JSON.stringify(rule)}\n\nSituation: ${situation}\n\n${listed}`;
    const answer = this.answers.get(message) ?? this.slots.runExclusive(() => this.answer(message, choices));
    this.answers.set(message, answer);
    return answer;
  }

  private async answer(message: string, choices: string[]): Promise<string> {
    for (let attempt = 1; ; attempt++) {
      const { text, ...usage } = await this.ask(message);
      this.usage.push(usage);
      const last = text.trim().split("\n").at(-1) ?? "";
      const letter = /^\W*(?:[Aa]nswer\W+)?([A-Z])(?:\W*$|[.)] )/.exec(last)?.[1];
      const choice = choices.find((_, index) => letterOf(index) === letter);
      if (choice) return choice;
      // Counting it against the Coach would pass the judge's fault off as a score.
      if (attempt === ATTEMPTS)
        refuse("UNAVAILABLE", `The judge names no choice, so there is no score. It said ${quoted(last)}.`);
    }
  }
}

function letterOf(index: number): string {
  return String.fromCharCode("A".charCodeAt(0) + index);
}
