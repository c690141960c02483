import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { type Core, quoted, refuse } from "../../kernel/index.ts";

const DEFAULT_TEMPLATE = "software";

const team = z.object({
  description: z.string(),
  agents: z.array(z.object({ handle: z.string(), name: z.string(), workspace: z.boolean().optional() })),
});

export type Template = z.infer<typeof team> & { name: string; folder: string };

export function hqTemplate(core: Core): Promise<Template> {
  return readTemplate(join(core.settings.starterMemory, "hq"));
}

/** The default first. */
export async function listTemplates(core: Core): Promise<Template[]> {
  const folder = join(core.settings.starterMemory, "templates");
  const others = (await readdir(folder)).filter((name) => name !== DEFAULT_TEMPLATE && !name.startsWith("."));
  return Promise.all([DEFAULT_TEMPLATE, ...others].map((name) => readTemplate(join(folder, name))));
}

export async function findTemplate(core: Core, name: string | null | undefined): Promise<Template> {
  const templates = await listTemplates(core);
  const names = templates.map((template) => template.name).join(", ");
  return (
    templates.find((template) => template.name === (name || DEFAULT_TEMPLATE)) ??
    refuse("BAD_INPUT", `There is no template ${quoted(name ?? "")}. Choose from ${names}.`)
  );
}

async function readTemplate(folder: string): Promise<Template> {
  return {
    ...team.parse(parse(await readFile(join(folder, "team.yaml"), "utf8"))),
    name: basename(folder),
    folder,
  };
}
