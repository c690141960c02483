import { useRouter } from "next/router";
import { useState } from "react";

const kept = new Map<string, object>();

/** Where someone was on this page, with these filters. It is the same object when they come back, until a reload. */
export function useKeptPlace<Place extends object>(part: string, initial: Place): Place {
  const key = `${useRouter().asPath} ${part}`;
  const [place] = useState(() => (kept.get(key) as Place | undefined) ?? initial);
  kept.set(key, place);
  return place;
}
