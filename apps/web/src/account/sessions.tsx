import { MonitorSmartphone } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";

const SessionsQuery = graphql(`query Sessions { sessions { id userAgent createdAt current } }`);
const End = graphql(`mutation EndSession($id: ID!) { endSession(id: $id) }`);

/** Each names those after it too, so the first that matches counts. */
const browsers = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const systems = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Mac: "macOS",
  Linux: "Linux",
};

function deviceOf(userAgent: string | null): string {
  const among = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([mark]) => userAgent?.includes(mark))?.[1];
  return [among(browsers) ?? "A browser", among(systems)].filter(Boolean).join(" on ");
}

export function Sessions(): ReactNode {
  const { data, refusal } = useRead(SessionsQuery, {});
  return (
    <Card flush title="Where you are signed in">
      {!data && <Waiting refusal={refusal} />}
      <ul className="rows">
        {data?.sessions.map(({ id, userAgent, createdAt, current }) => (
          <li key={id} className="settings-row">
            <MonitorSmartphone className="faint" />
            <div className="grow">
              {deviceOf(userAgent)}
              <p className="faint">
                Signed in <Time at={createdAt} />
              </p>
            </div>
            {current ? (
              <span className="chip">This browser</span>
            ) : (
              <ConfirmButton
                action="Sign out"
                subject={deviceOf(userAgent)}
                title={`Sign out ${deviceOf(userAgent)}?`}
                description="Its open pages are cut off at once."
                onConfirm={() => act(End, { id })}
              />
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
