-- DropIndex
DROP INDEX "Task_projectId_updatedAt_idx";

-- DropIndex
DROP INDEX "Task_updatedAt_idx";

-- CreateIndex
CREATE INDEX "Task_projectId_updatedAt_number_idx" ON "Task"("projectId", "updatedAt", "number");

-- CreateIndex
CREATE INDEX "Task_updatedAt_id_idx" ON "Task"("updatedAt", "id");
-- The newest tasks are mostly open, so a list of closed ones would have to pass them all.
CREATE INDEX "Task_closed_by_age" ON "Task" ("createdAt") WHERE "closedAt" IS NOT NULL;
CREATE INDEX "Task_closed_in_project" ON "Task" ("projectId", "createdAt") WHERE "closedAt" IS NOT NULL;

-- Many tasks share a day, so each index holds what breaks the tie too.
DROP INDEX "Task_due";
DROP INDEX "Task_due_in_project";
CREATE INDEX "Task_due" ON "Task" ("dueOn", "id" DESC) WHERE "dueOn" IS NOT NULL;
CREATE INDEX "Task_due_in_project" ON "Task" ("projectId", "dueOn", "number" DESC) WHERE "dueOn" IS NOT NULL;
