import {
  type Caller,
  type CallerDraft,
  findProject,
  giveWay,
  type Project,
  permit,
  requireActive,
  writeAs,
} from "../kernel/index.ts";
import type { ImportReport, Progress } from "./report.ts";

export interface ImportOptions {
  project: string;
  /** Reads and checks everything, and changes nothing. */
  preview?: boolean | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops between two writes. */
  signal?: AbortSignal | undefined;
}

/** An import can put any name and date on a thread, so it is for admins. */
export function projectToImportInto({ viewer }: Caller, key: string): Project {
  const project = findProject(viewer, key);
  permit(viewer, "administer", project);
  requireActive(project);
  return project;
}

/** One import, as its steps share it. */
export class Job {
  constructor(
    readonly caller: Caller,
    readonly project: Project,
    readonly report: ImportReport,
    private readonly options: ImportOptions,
  ) {}

  write<T>(handle: (draft: CallerDraft) => T | Promise<T>): Promise<T> {
    return writeAs(this.caller, "administer", this.project, (draft) => {
      requireActive(draft.project);
      return handle(draft);
    });
  }

  tell(step: Progress["step"], done: number, total: number | null): void {
    this.options.onProgress?.({ step, done, total });
  }

  /** Call in every long loop. */
  async giveWay(): Promise<void> {
    this.options.signal?.throwIfAborted();
    await giveWay();
  }
}
