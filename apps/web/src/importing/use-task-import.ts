import {
  type DateOrder,
  dateOrderAnswers,
  type ImportProgress,
  type ImportReport,
  importTasks,
} from "@dugout/client/import";
import { useEffect, useRef, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { announce } from "../api/topics.ts";

export interface Choices {
  files: File[];
  dateOrder?: DateOrder;
  timeZone?: string;
}

interface State {
  choices: Choices;
  /** While the server is at work. Its progress is null during the upload. */
  work?: { preview: boolean; progress: ImportProgress | null };
  report?: ImportReport;
  refusal?: Refusal;
  /** It stays once it is answered, so that the answer can be changed. */
  question?: { text: string; answers: Record<DateOrder, string> };
}

export interface TaskImportState extends State {
  /** Previews the import with these changes. */
  choose(changes: Partial<Choices>): void;
  start(): void;
  stop(): void;
}

const STOPPED = {
  message: "The import was stopped. What it had added stays, and importing again adds the rest.",
};

export function useTaskImport(project: string): TaskImportState {
  const [state, setState] = useState<State>({ choices: { files: [] } });
  const running = useRef<AbortController>(undefined);
  const importing = state.work?.preview === false;

  // An import goes on while its person looks at other pages, and ends with the tab.
  useEffect(() => {
    if (!importing) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [importing]);

  async function send(from: State, preview: boolean): Promise<void> {
    running.current?.abort();
    if (from.choices.files.length === 0) return setState(from);
    running.current = new AbortController();
    const { signal } = running.current;
    const show = (more: Partial<State>): void => void (signal.aborted || setState({ ...from, ...more }));
    show({ work: { preview, progress: null } });
    const files = from.choices.files.map((file) => ({ name: file.name, content: file }));
    const onProgress = (progress: ImportProgress): void => show({ work: { preview, progress } });
    try {
      show({
        report: await importTasks(
          { url: "" },
          { ...from.choices, project, files, preview, signal, onProgress },
        ),
      });
    } catch (error) {
      const [{ message }, answers] = [error as Error, dateOrderAnswers(error)];
      show(answers ? { question: { text: message, answers } } : { refusal: { message } });
    }
    if (!preview) announce("everything");
  }

  const { choices, question, report } = state;
  return {
    ...state,
    choose(changes) {
      // Other files may have their dates in another order.
      const kept: State = changes.files
        ? { choices: { files: [], timeZone: choices.timeZone } }
        : { choices, question };
      void send({ ...kept, choices: { ...kept.choices, ...changes } }, true);
    },
    start: () => void send({ choices, question, report }, false),
    stop() {
      running.current?.abort();
      setState({ choices, question, report, refusal: STOPPED });
    },
  };
}
