-- The newest tasks are mostly open, so a list of closed ones would have to pass them all.
CREATE INDEX "Task_closed_by_age" ON "Task" ("createdAt") WHERE "closedAt" IS NOT NULL;
CREATE INDEX "Task_closed_in_project" ON "Task" ("projectId", "createdAt") WHERE "closedAt" IS NOT NULL;
