-- AlterEnum
ALTER TYPE "ReviewChangeKind" ADD VALUE 'MISS';
ALTER TYPE "ReviewChangeKind" ADD VALUE 'UNMARK';

-- CreateTable
CREATE TABLE "BranchVersion" (
    "id" TEXT NOT NULL,
    "taskId" TEXT NOT NULL,
    "afterSeq" INTEGER NOT NULL,
    "head" TEXT NOT NULL,
    "forkPoint" TEXT NOT NULL,

    CONSTRAINT "BranchVersion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "BranchVersion_taskId_afterSeq_idx" ON "BranchVersion"("taskId", "afterSeq");

-- So that a branch which is under way has a version from before its next correction.
INSERT INTO "BranchVersion" (id, "taskId", "afterSeq", head, "forkPoint")
SELECT id || '-' || newest.seq, id, newest.seq, head, "forkPoint"
FROM "Branch", LATERAL (SELECT coalesce(max(seq), 0) AS seq FROM "Entry" WHERE "taskId" = "Branch".id) newest
WHERE head <> "forkPoint";
