import { ChevronsUpDown, Keyboard, ListChecks, LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import type { Outcome } from "../api/refusal.ts";
import { changeSession, useCanReturn } from "../api/session.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { keepDraftsOf } from "../ui/drafts.ts";
import { type Choice, Menu, MenuChoices, MenuItem, MenuSeparator } from "../ui/menu.tsx";
import { toast } from "../ui/toast.tsx";
import { overlay } from "./overlay.ts";
import { paths } from "./paths.ts";
import { currentTheme, setTheme, type Theme } from "./theme.ts";
import { useViewer } from "./viewer.ts";

const themes: Choice<Theme>[] = [
  { value: "system", label: "System theme", icon: <Monitor /> },
  { value: "light", label: "Light", icon: <Sun /> },
  { value: "dark", label: "Dark", icon: <Moon /> },
];

export function AccountMenu(): ReactNode {
  const viewer = useViewer();
  const canReturn = useCanReturn();
  const [asking, setAsking] = useState(false);
  const leave = (): void => void signOut().then(({ refusal }) => refusal && toast(refusal.message));
  return (
    <>
      <Menu
        trigger={
          <button type="button" className="nav-item" aria-label={`Account: ${viewer.name}`}>
            <Avatar of={viewer} />
            <span className="grow truncate">{viewer.name}</span>
            <ChevronsUpDown />
          </button>
        }
      >
        <MenuItem icon={UserRound} onClick={() => Router.push(paths.account)}>
          Your account
        </MenuItem>
        {viewer.globalAdmin && (
          <MenuItem icon={ListChecks} onClick={() => Router.push(paths.welcome)}>
            First steps
          </MenuItem>
        )}
        <MenuItem icon={Keyboard} onClick={() => overlay.set({ kind: "shortcuts" })}>
          Keyboard shortcuts
        </MenuItem>
        <MenuSeparator />
        <Themes />
        <MenuSeparator />
        <MenuItem icon={LogOut} onClick={canReturn ? leave : () => setAsking(true)}>
          Sign out
        </MenuItem>
      </Menu>
      {asking && (
        <Confirm
          danger
          title="Sign out without a password?"
          description="You would need a new link from an admin to get back in. You can set a password under Your account."
          action="Sign out"
          onConfirm={signOut}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Themes(): ReactNode {
  const [theme, show] = useState(currentTheme);
  const choose = (next: Theme): void => {
    setTheme(next);
    show(next);
  };
  return <MenuChoices value={theme} choices={themes} onChange={choose} />;
}

async function signOut(): Promise<Outcome> {
  const outcome = await changeSession("sign-out");
  if (!outcome.refusal) keepDraftsOf(null);
  return outcome;
}
