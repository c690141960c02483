import { ShieldAlert, Unplug } from "lucide-react";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { LinkButton } from "../ui/button.tsx";
import { useTab } from "../ui/use-tab.tsx";
import { Retrospectives } from "./retrospectives.tsx";
import { Reviews } from "./reviews.tsx";

const History = dynamic(() => import("./history.tsx").then((module) => module.History));
const Progress = dynamic(() => import("./progress.tsx").then((module) => module.Progress));
const Spending = dynamic(() => import("./spending.tsx").then((module) => module.Spending));

const CoachQuery = graphql(`
  query Coach($key: String!) {
    project(key: $key) { id hasSecondReader mentionable { __typename id handle ... on Agent { connected viewerCanEdit } } }
  }
`);

export function CoachPage(): ReactNode {
  const { key } = useProject();
  const project = useRead(CoachQuery, { key }, { on: ["inbox"] }).data?.project;
  const coach = project?.mentionable
    ?.filter((actor) => actor.__typename === "Agent")
    .find(({ handle }) => handle === "coach");
  const [tab, tabs] = useTab("Coach", paths.coach(key), {
    reviews: "Reviews",
    retrospectives: "Retrospectives",
    history: "From history",
    progress: "Progress",
    spending: "Spending",
  });
  return (
    <Page
      title="Coach"
      toolbar={tabs}
      width={tab === "progress" || tab === "spending" ? "wide" : "narrow"}
      actions={
        coach?.viewerCanEdit && (
          <LinkButton small href={paths.agent("HQ", "coach")}>
            Its prompt and settings
          </LinkButton>
        )
      }
    >
      {coach && !coach.connected && (
        <p className="notice warn">
          <Unplug />
          The Coach is not connected. Finished tasks wait for their reviews until a global admin connects it.
        </p>
      )}
      {project?.hasSecondReader === false && tab === "reviews" && (
        <p className="notice">
          <ShieldAlert />
          There is no second reader, because no model credential is set up. The Coach's changes are checked
          for where they came from and what they touch, but not for what they mean.
        </p>
      )}
      {tab === "reviews" && <Reviews />}
      {tab === "retrospectives" && <Retrospectives />}
      {tab === "history" && <History />}
      {tab === "progress" && <Progress />}
      {tab === "spending" && <Spending />}
    </Page>
  );
}
