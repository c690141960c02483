import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql.ts";

/** Beside a comment's author: that it reports a failure, or where on the forge it was written and by what right. */
export function CommentSource({
  source,
  forgeUrl,
}: {
  source: Enum<"CommentSource"> | null;
  forgeUrl: string | null;
}): ReactNode {
  if (source === "CHECK") return <span className="chip bad">Check failed</span>;
  if (!source) return null;
  return (
    <>
      {source === "STRANGER" && <span className="chip warn">No write access</span>}
      {forgeUrl && /^https?:/.test(forgeUrl) && (
        <a className="chip" href={forgeUrl} target="_blank" rel="noreferrer">
          Forge <ExternalLink />
        </a>
      )}
    </>
  );
}
