import {
  Coins,
  FileUp,
  FolderGit2,
  KeyRound,
  type LucideIcon,
  ScrollText,
  Tag,
  Users,
  Wallet,
  Webhook,
} from "lucide-react";
import { paths } from "./paths.ts";

/** A tab that the palette leads to. `words` are what else people call it. */
interface Place {
  label: string;
  words: string;
  icon: LucideIcon;
  href: string;
}

export function placesIn(key: string): Place[] {
  const settings = `${paths.projectSettings(key)}?tab=`;
  return [
    {
      label: "Members",
      words: "project settings people roles invite",
      icon: Users,
      href: `${settings}members`,
    },
    { label: "Labels", words: "project settings tags", icon: Tag, href: `${settings}labels` },
    {
      label: "Budget and limits",
      words: "project settings costs money tokens",
      icon: Wallet,
      href: paths.budget(key),
    },
    {
      label: "Spending",
      words: "costs money budget tokens usage",
      icon: Coins,
      href: `${paths.coach(key)}?tab=spending`,
    },
    {
      label: "Code settings",
      words: "project repository git checks",
      icon: FolderGit2,
      href: `${settings}code`,
    },
    {
      label: "Import",
      words: "tasks issues linear jira github trello csv",
      icon: FileUp,
      href: paths.import(key),
    },
  ];
}

export const placesOfAdmins: Place[] = [
  {
    label: "People",
    words: "settings users invite invitations",
    icon: Users,
    href: `${paths.settings}?tab=people`,
  },
  {
    label: "Credentials",
    words: "settings providers models keys prices",
    icon: KeyRound,
    href: paths.settings,
  },
  { label: "Webhooks", words: "settings slack", icon: Webhook, href: `${paths.settings}?tab=webhooks` },
  { label: "Audit log", words: "settings", icon: ScrollText, href: `${paths.settings}?tab=audit` },
];
