import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql.ts";

interface CommentSourceProps {
  source: Enum<"CommentSource"> | null;
  forgeUrl: string | null;
}

/** Under a comment's author: where on the forge it was written, and by what right. */
export function CommentSource({ source, forgeUrl }: CommentSourceProps): ReactNode {
  if (source !== "WRITER" && source !== "STRANGER") return null;
  return (
    <p className="row wrap">
      {forgeUrl && /^https?:/.test(forgeUrl) && (
        <a className="chip" href={forgeUrl} target="_blank" rel="noreferrer">
          On the forge <ExternalLink />
        </a>
      )}
      {source === "STRANGER" && <span className="chip warn">No write access</span>}
    </p>
  );
}
