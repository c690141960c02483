import type { ReactNode } from "react";
import { Warning } from "../ui/problem.tsx";

interface Props {
  byModel: readonly { model: string | null; unpricedTokens: number }[];
}

export function UnpricedNotice({ byModel }: Props): ReactNode {
  const models = byModel.filter((each) => each.unpricedTokens > 0).map((each) => each.model);
  const names = new Intl.ListFormat("en").format(models.map((model) => model ?? "external agents"));
  return (
    models.length > 0 && (
      <Warning>
        Some tokens of {names} had no known price, so costs and limits in dollars leave them out.
        {models.some(Boolean) && " A global admin can give a credential's prices in Settings."}
        {models.includes(null) && " An external agent reports its own cost."}
      </Warning>
    )
  );
}
