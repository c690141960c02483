import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  byModel: readonly { model: string | null; unpricedTokens: number }[];
}

export function UnpricedNotice({ byModel }: Props): ReactNode {
  const names = byModel
    .filter((each) => each.unpricedTokens > 0)
    .map((each) => each.model ?? "external agents");
  return (
    names.length > 0 && (
      <p className="notice warn">
        <TriangleAlert />
        <span>
          No price is known for tokens of {new Intl.ListFormat("en").format(names)}, so costs and limits in
          dollars leave them out. A global admin can give a credential's prices in Settings.
        </span>
      </p>
    )
  );
}
