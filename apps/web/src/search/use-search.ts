import { useEffect, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Refusal } from "../api/refusal.ts";
import { useRead } from "../api/use-read.ts";

const TYPING_MS = 90;

export const SearchQuery = graphql(`
  query Search($text: String!, $project: String, $first: Int, $after: String) {
    search(text: $text, project: $project, first: $first, after: $after) {
      excerpt cursor
      task { id key title status }
      comment { id }
      file { path }
    }
  }
`);

export type Hit = ResultOf<typeof SearchQuery>["search"][number];

interface Search {
  hits: readonly Hit[];
  /** The hits are still those of an earlier text. */
  searching: boolean;
  refusal?: Refusal;
}

/** Searches as someone types. */
export function useSearch(typed: string, scope: { project?: string; first: number }): Search {
  const wanted = typed.trim();
  const [text, setText] = useState(wanted);
  const [earlier, setEarlier] = useState<readonly Hit[]>([]);
  const { data, refusal } = useRead(SearchQuery, { text, ...scope }, { pause: !text });
  useEffect(() => {
    const timer = setTimeout(setText, TYPING_MS, wanted);
    return () => clearTimeout(timer);
  }, [wanted]);
  if (data && data.search !== earlier) setEarlier(data.search);

  if (!wanted) return { hits: [], searching: false };
  return {
    hits: refusal ? [] : (data?.search ?? earlier),
    searching: text !== wanted || !(data || refusal),
    refusal,
  };
}
