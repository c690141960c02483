import type { ReactNode } from "react";
import { Markdown } from "../ui/markdown.tsx";
import { frontMatterOf } from "./editing.ts";

export function FileContent({ path, content }: { path: string; content: string }): ReactNode {
  if (!content.trim()) return <p className="faint">Nothing is written here yet.</p>;
  if (!/\.mdc?$/i.test(path)) return <pre className="plain-text">{content}</pre>;
  const matter = frontMatterOf(content);
  const fields = matter.trim().slice(3, -3).trim();
  return (
    <div className="stack">
      {fields && <pre className="plain-text muted">{fields}</pre>}
      <Markdown reflow text={content.slice(matter.length)} />
    </div>
  );
}
