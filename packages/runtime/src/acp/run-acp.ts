import { limitsOf } from "@dugout/core/kernel";
import { type Grants, presetOf } from "@dugout/core/workspaces";
import { clip } from "../clip.ts";
import { endingFor } from "../hosting/provider-ending.ts";
import { factsOf } from "../model/model-facts.ts";
import { type Equipment, type Outcome, RunFailure, type Turn } from "../runtime.ts";
import { outputOf } from "../sandbox/shell.ts";
import { equipWorkspace } from "../workspaces/equip-workspace.ts";
import { localMachine } from "../workspaces/local-machine.ts";
import { Gateway } from "./gateway.ts";
import { launchOf, type Setting } from "./launch.ts";
import { converse } from "./session.ts";
import { Transcript } from "./transcript.ts";

const prepared = new WeakMap<
  Turn,
  { program: string; gateway: Gateway; setting: Omit<Setting, "systemPrompt"> }
>();

export async function equipCodingAgent(turn: Turn, grants: Grants): Promise<Equipment> {
  const { access } = turn;
  const program = await requireProgram(turn);
  const gateway = new Gateway(turn);
  const equipment = await equipWorkspace(turn, grants, { program, door: gateway.server });
  const { contextTokens } = factsOf(turn.credential, access);
  const { provider, model } = access;
  const sandbox = await equipment.sandbox();
  const url = sandbox.urlOf(gateway.server);
  prepared.set(turn, {
    program,
    gateway,
    setting: {
      sandbox,
      url,
      key: gateway.key,
      provider,
      model,
      contextTokens,
    },
  });
  return equipment;
}

/** The ACP runtime: starts the coding agent in the run's sandbox, and gives it one prompt. */
export async function runAcp(turn: Turn): Promise<Outcome> {
  const { agent, claim, reporter } = turn;
  const { program, gateway, ...ready } = prepared.get(turn) as NonNullable<ReturnType<typeof prepared.get>>;
  const setting = { ...ready.setting, systemPrompt: claim.systemPrompt };
  const launch = await launchOf(presetOf(agent.command), setting);
  const { processes } = setting.sandbox;
  const transcript = new Transcript(reporter);
  const prompt = launch.takesSystemPrompt ? claim.briefing : `${claim.systemPrompt}\n\n${claim.briefing}`;
  const failed = (
    error: string,
    failure: "attempt" | "permanent" = "attempt",
  ): Extract<Outcome, { status: "FAILED" }> => ({
    status: "FAILED",
    failure,
    error,
  });

  const options = Object.entries(launch.options ?? {}).filter(
    ([name]) => !agent.command.some((word) => word.split("=")[0] === name),
  );
  const command = [program, ...agent.command.slice(1), ...options.flat()];
  const exited = processes.run({ command, env: launch.env, attached: true, head: 0, tail: 4000 });
  const ended = await Promise.race([
    converse(
      processes.attachment,
      { ...setting, cwd: setting.sandbox.inside.work },
      launch,
      prompt,
      transcript,
    ).then(
      ({ stopReason }) => ({ stop: stopReason }),
      (error: Error) => ({ error }),
    ),
    exited.then((exit) => ({ exit })),
    gateway.halted.then((halted) => ({ halted })),
  ]);
  await gateway.close();
  await setting.sandbox.breach();
  const answer = transcript.lastWords();
  turn.signal.throwIfAborted();

  const fault = "halted" in ended ? ended.halted : gateway.fault;
  if (fault === "steps")
    return { ...failed(`It reached the limit of ${limitsOf(turn.project).runSteps} steps.`), byAgent: true };
  if (fault) return endingFor(turn, fault);
  if ("stop" in ended) {
    if (ended.stop === "end_turn") return { status: "ANSWERED", answer };
    if (ended.stop === "refusal") return failed("The model declined to go on. Reword the task.", "permanent");
    return failed(`${agent.command[0]} stopped early (${ended.stop}).`);
  }
  const said =
    "exit" in ended
      ? `It ended with code ${ended.exit.code}. ${outputOf({ ...ended.exit, dropped: 0 })}`
      : "error" in ended
        ? wordsOf(ended.error)
        : "";
  return failed(`${agent.command[0]} failed. ${clip(reporter.masked(said).trim(), 1500)}`);
}

async function requireProgram({ core, agent, access }: Turn): Promise<string> {
  const [name] = agent.command;
  const preset = presetOf(agent.command);
  const fail = (words: string): RunFailure => new RunFailure(words, "permanent");
  if (!name) throw fail(`@${agent.handle} has no command. A global admin can choose a coding agent for it.`);
  if (preset && !preset.providers.includes(access.provider))
    throw fail(
      `${preset.title} cannot use a credential of the kind ${access.provider}. Give @${agent.handle} one of ${preset.providers.join(" or ")}.`,
    );
  const program = (await localMachine(core)).locate(name);
  if (program) return program;
  const fix = preset
    ? `Install it there with \`${preset.install}\`.`
    : "Install it there, or give its whole path.";
  throw fail(`The program ${name} is not installed on the server. ${fix}`);
}

function wordsOf(error: Error & { data?: unknown }): string {
  return error.data ? `${error.message}: ${JSON.stringify(error.data)}` : `${error.message}.`;
}
