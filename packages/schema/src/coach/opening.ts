import { noteOpened } from "@dugout/core/memory";
import type { Context } from "../builder.ts";
import { batched } from "../loaders.ts";

const note = batched(async (caller, paths: readonly string[]) => {
  await noteOpened(caller, paths);
  return paths.map(() => true);
});

/** Passes on a file's text, and records that the viewer has opened it. */
export async function opening<T>(context: Context, path: string, text: T | Promise<T>): Promise<T> {
  return (await Promise.all([text, note(context, path)]))[0];
}
