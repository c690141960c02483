import { type ReactNode, useCallback, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { createStore } from "../api/store.ts";
import { useDraft } from "../ui/drafts.ts";
import { counted } from "../ui/numbers.ts";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { FileCard } from "./file-card.tsx";
import { FileTree } from "./file-tree.tsx";
import { NoteCards } from "./note-cards.tsx";
import { type DraftNote, type SentNote, useByPath, useDraftNotes } from "./notes.ts";
import type { ChangedFile, Reading } from "./review-query.ts";

interface ChangedFilesProps {
  files: readonly ChangedFile[];
  reading: Reading;
  sent: SentNote[];
  split: boolean;
  /** On a narrow screen the tree takes the place of the files while this is set. */
  listing: boolean;
  onPicked(): void;
  /** Stands above the files. */
  children: ReactNode;
}

/** The tree beside the files. */
export function ChangedFiles({
  files,
  reading,
  sent,
  split,
  listing,
  onPicked,
  children,
}: ChangedFilesProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const filterBox = useRef<HTMLInputElement>(null);
  const [current] = useState(() => createStore<string | undefined>(undefined));
  const [filter, setFilter] = useState("");
  const wanted = useDeferredValue(filter).trim().toLowerCase();
  const shown = useMemo(
    () => files.filter(({ path, oldPath }) => `${path}\n${oldPath ?? ""}`.toLowerCase().includes(wanted)),
    [files, wanted],
  );

  const { value: drafts, get: getDrafts, set: setDrafts } = useDraftNotes(reading.task);
  const [sentAt, draftsAt] = [useByPath(sent), useByPath(drafts)];
  const onNote = useCallback(
    (note: DraftNote) => setDrafts([...(getDrafts() ?? []), note]),
    [getDrafts, setDrafts],
  );
  const paths = new Set(files.map(({ path }) => path));
  const elsewhere = [...sent, ...(drafts ?? [])].filter(({ path }) => !paths.has(path));

  const cards = (): HTMLElement[] => [
    ...(scroller.current?.querySelectorAll<HTMLElement>("[data-path]") ?? []),
  ];
  const goTo = useCallback(
    (path: string | undefined): void => {
      const card = cards().find(({ dataset }) => dataset.path === path);
      if (!card) return;
      onPicked();
      card.scrollIntoView({ block: "start" });
      card.focus({ preventScroll: true });
      current.set(path);
    },
    [current, onPicked],
  );
  useEffect(() => goTo(files.find(({ path }) => `#${encodeURIComponent(path)}` === location.hash)?.path), []);
  const followScroll = (): void => {
    const view = scroller.current?.getBoundingClientRect();
    const inView = (card: HTMLElement): boolean => {
      const { top, bottom } = card.getBoundingClientRect();
      return Boolean(view && bottom > view.top + 20 && top < view.bottom);
    };
    // The last files cannot be scrolled to the top, so one that was jumped to stays current while it shows.
    const focused = cards().find((card) => card === document.activeElement && inView(card));
    current.set((focused ?? cards().find(inView))?.dataset.path);
  };

  // A tick holds for the content that it was set on, so a file that changes again loses it.
  const { value: ticks, get: getTicks, set: setTicks } = useDraft<string[]>(`review:${reading.task}:viewed`);
  const ticked = new Set(ticks);
  const isViewed = (file: ChangedFile): boolean => ticked.has(tickOf(file));
  const onViewed = useCallback(
    (file: ChangedFile, viewed: boolean): void => {
      const others = (getTicks() ?? []).filter((tick) => tick !== tickOf(file));
      setTicks(viewed ? [...others, tickOf(file)] : others);
      // Folding a file from far inside it would leave the reader somewhere among the next ones.
      const card = cards().find(({ dataset }) => dataset.path === file.path);
      if (card && card.getBoundingClientRect().top < (scroller.current?.getBoundingClientRect().top ?? 0))
        card.scrollIntoView({ block: "start" });
    },
    [getTicks, setTicks],
  );

  const place = (): number => shown.findIndex(({ path }) => path === current.get());
  useHotkeys({
    j: () => goTo(shown[place() + 1]?.path),
    k: () => goTo(shown[place() - 1]?.path),
    t: () => filterBox.current?.focus(),
    v() {
      const file = shown[Math.max(0, place())];
      if (file) onViewed(file, !isViewed(file));
    },
  });

  return (
    <div className="review-body" data-listing={listing}>
      <nav className="review-tree" aria-label="Changed files">
        <input
          ref={filterBox}
          type="search"
          className="input"
          aria-label="Filter the files"
          placeholder="Filter the files"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={({ key }) => key === "Enter" && goTo(shown[0]?.path)}
        />
        <p className="faint" role="status">
          {wanted
            ? `${shown.length} of ${counted(files.length, "file")} match`
            : `${files.filter(isViewed).length} of ${counted(files.length, "file")} viewed`}
        </p>
        <FileTree
          files={shown}
          current={current}
          isViewed={isViewed}
          hasComments={(path) => sentAt.has(path) || draftsAt.has(path)}
          onPick={goTo}
        />
      </nav>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach */}
      <div className="page-scroll" tabIndex={0} ref={scroller} onScroll={followScroll}>
        <div className="stack review-files">
          {children}
          {shown.map((file) => (
            <FileCard
              key={file.path}
              file={file}
              reading={reading}
              split={split}
              viewed={isViewed(file)}
              sent={sentAt.get(file.path)}
              drafts={draftsAt.get(file.path)}
              onViewed={onViewed}
              onNote={onNote}
            />
          ))}
          {elsewhere.length > 0 && (
            <section className="stack tight">
              <h2>Comments on other files</h2>
              <NoteCards notes={elsewhere} reading={reading} adrift />
            </section>
          )}
        </div>
      </div>
    </div>
  );
}

function tickOf({ path, blob, mode }: ChangedFile): string {
  return `${blob?.slice(0, 12)} ${mode} ${path}`;
}
