-- AlterTable
ALTER TABLE "Lease" ADD COLUMN     "logCut" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "revoked" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "FollowUp" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "data" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "FollowUp_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Task_projectId_kind_status_idx" ON "Task"("projectId", "kind", "status");

UPDATE "Lease" SET revoked = true WHERE "tokenHash" = id;
UPDATE "Lease" SET "logCut" = true, "logBytes" = 0 WHERE "logBytes" = 'Infinity';

-- Prisma's queries cannot use an index whose condition names a value of an enum.
DROP INDEX "Task_standing", "Task_coherence", "Run_live";
CREATE INDEX "Run_live" ON "Run" ("taskId") WHERE "endedAt" IS NULL;

-- A task that HQ's work holds may have missed its release.
INSERT INTO "FollowUp" (id, "projectId", kind, data, "createdAt")
SELECT DISTINCT task."projectId" || ' ' || origin.id, task."projectId", 'matchOriginHold', jsonb_build_object('originId', origin.id), now()
FROM "Task" task JOIN "Task" origin ON origin.id = task."heldFromId" WHERE origin."projectId" <> task."projectId";
