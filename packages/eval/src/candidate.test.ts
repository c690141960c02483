import { Database } from "@dugout/core/kernel";
import { useDugout } from "@dugout/testkit/dugout";
import { MemoryClient } from "@dugout/testkit/memory";
import { useProvider } from "@dugout/testkit/models";
import { pino } from "pino";
import { expect, it } from "vitest";
import { installedCoach } from "./candidate.ts";

const dugout = useDugout();
const provider = useProvider(dugout);

it("takes the chosen default, or the oldest credential where the migration for choosing is pending", async () => {
  const { settings } = dugout;
  const db = await Database.open(settings.databaseUrl, pino({ level: "silent" }));
  dugout.onStop(() => db.close());
  const model = async () => (await installedCoach(db, settings.secretKey, {})).credential.model;
  await dugout.admin.mutate(
    "createCredential",
    provider.credential({ model: "chosen", isDefault: true }),
    "id",
  );
  expect(await model()).toBe("chosen");
  await db.prisma.$executeRaw`ALTER TABLE "Credential" RENAME "chosenAsDefault" TO "pending"`;
  const before = await model().finally(
    () => db.prisma.$executeRaw`ALTER TABLE "Credential" RENAME "pending" TO "chosenAsDefault"`,
  );
  expect(before).toBe("scripted");
});

it("takes the Coach's effort only for the model that it was chosen for", async () => {
  const { admin, core, settings } = dugout;
  const { id } = await new MemoryClient(admin, "HQ").agent("coach", "id");
  await admin.mutate("updateAgent", { agent: id, model: "own", reasoningEffort: "HIGH" }, "id");
  const coach = async (choice) => (await installedCoach(core.db, settings.secretKey, choice)).coach;
  expect(await coach({})).toMatchObject({ model: "own", reasoningEffort: "HIGH" });
  expect(await coach({ model: "other" })).toEqual({ model: "other" });
});

it("takes the Coach's own files, and no pointer to another project's", async () => {
  const { admin, core, settings } = dugout;
  const team = new MemoryClient(admin, await dugout.project());
  await team.write({ "rules/cents.md": "Keep money in cents.\n" });
  const hq = new MemoryClient(admin, "HQ");
  await hq.write({
    "agents/coach/rules/brief.md": "Be brief.\n",
    [`agents/coach/shared/${team.key.toLowerCase()}/rules/cents.md`]: `${team.folder}/rules/cents.md\n`,
  });
  const { files } = await installedCoach(core.db, settings.secretKey, {});
  expect(
    Object.keys(files)
      .filter((path) => path.includes("/coach/"))
      .sort(),
  ).toEqual([`${hq.folder}/agents/coach/prompt.md`, `${hq.folder}/agents/coach/rules/brief.md`]);
});
