-- CreateEnum
CREATE TYPE "LabelColour" AS ENUM ('GREY', 'RED', 'ORANGE', 'YELLOW', 'GREEN', 'TEAL', 'BLUE', 'PURPLE', 'PINK');

-- AlterEnum
ALTER TYPE "TaskField" ADD VALUE 'LABELS';
ALTER TYPE "TaskField" ADD VALUE 'DUE_DATE';
ALTER TYPE "TaskField" ADD VALUE 'TAKER';

-- AlterEnum
ALTER TYPE "InboxKind" ADD VALUE 'DUE';
ALTER TYPE "InboxKind" ADD VALUE 'TAKEN';

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "closedAt" TIMESTAMPTZ(3),
ADD COLUMN     "dueOn" TEXT,
ADD COLUMN     "labelIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "rank" DOUBLE PRECISION NOT NULL DEFAULT 0,
ADD COLUMN     "reminders" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "takenById" TEXT;

-- CreateTable
CREATE TABLE "Label" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "colour" "LabelColour" NOT NULL,

    CONSTRAINT "Label_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Task_projectId_rank_idx" ON "Task"("projectId", "rank" DESC);

-- CreateIndex
CREATE INDEX "Task_projectId_priority_number_idx" ON "Task"("projectId", "priority", "number" DESC);

-- CreateIndex
CREATE INDEX "Task_projectId_updatedAt_idx" ON "Task"("projectId", "updatedAt");

-- CreateIndex
CREATE INDEX "Task_priority_id_idx" ON "Task"("priority", "id" DESC);

-- CreateIndex
CREATE INDEX "Task_updatedAt_idx" ON "Task"("updatedAt");

-- CreateIndex
CREATE INDEX "Task_createdAt_idx" ON "Task"("createdAt");

-- CreateIndex
CREATE INDEX "Task_creatorId_idx" ON "Task"("creatorId");

UPDATE "Task" task SET "rank" = "number" * 1048576::float8, "closedAt" = CASE WHEN "status" IN ('DONE', 'CANCELLED') THEN coalesce(
  (SELECT "createdAt" FROM "Entry" WHERE "taskId" = task."id" AND "field" = 'STATUS' ORDER BY "seq" DESC LIMIT 1),
  "createdAt") END;

-- A plain new task is in none of these.
CREATE INDEX "Task_labels" ON "Task" USING gin ("labelIds") WITH (fastupdate = off) WHERE "labelIds" <> '{}';
CREATE INDEX "Task_due" ON "Task" ("dueOn") WHERE "dueOn" IS NOT NULL;
CREATE INDEX "Task_due_in_project" ON "Task" ("projectId", "dueOn") WHERE "dueOn" IS NOT NULL;
CREATE INDEX "Task_taken" ON "Task" ("takenById", "projectId") WHERE "takenById" IS NOT NULL;
CREATE INDEX "Task_reviewer" ON "Task" ("reviewerId") WHERE "reviewerId" IS NOT NULL;
CREATE INDEX "Task_closed" ON "Task" ("closedAt") WHERE "closedAt" IS NOT NULL;
