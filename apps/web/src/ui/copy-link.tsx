import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { MenuItem } from "./menu.tsx";
import { toast } from "./toast.tsx";

/** A menu item for this page's address, or that of one part of it. `navigator.clipboard` is missing on plain HTTP. */
export function CopyLink({ part }: { part?: string }): ReactNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(`${location.origin}${location.pathname}${part ? `#${part}` : ""}`).then(
      () => toast("Link copied."),
      () => toast("Your browser does not let Dugout copy."),
    );
  return (
    navigator.clipboard && (
      <MenuItem icon={Link2} onClick={copy}>
        Copy link
      </MenuItem>
    )
  );
}
