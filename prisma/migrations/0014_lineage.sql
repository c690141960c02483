-- AlterTable
ALTER TABLE "ReviewChange" ADD COLUMN     "broughtBack" BOOLEAN NOT NULL DEFAULT false;

-- Both are few among a project's commits.
CREATE INDEX "Commit_roster" ON "Commit" ("projectId", "number") WHERE "agentId" IS NOT NULL;
CREATE INDEX "Commit_reverts" ON "Commit" ("revertedOid") WHERE "revertedOid" IS NOT NULL;
