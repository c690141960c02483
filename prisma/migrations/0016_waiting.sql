CREATE TYPE "BudgetLevel" AS ENUM ('AMPLE', 'LOW', 'SPENT');

ALTER TYPE "InboxKind" ADD VALUE 'BUDGET';
ALTER TYPE "InboxKind" ADD VALUE 'BUDGET_WARNING';
ALTER TYPE "InboxKind" ADD VALUE 'CONNECTION';

ALTER TABLE "Project" ADD COLUMN     "budgetLevel" "BudgetLevel" NOT NULL DEFAULT 'AMPLE';

ALTER TABLE "Credential" ADD COLUMN     "rateLimitedAt" TIMESTAMPTZ(3);

ALTER TABLE "Lease" ADD COLUMN     "watchedAt" TIMESTAMPTZ(3),
ADD COLUMN     "watchedSeconds" DOUBLE PRECISION NOT NULL DEFAULT 0;

ALTER TABLE "InboxItem" ADD COLUMN     "agentId" TEXT,
ADD COLUMN     "runId" TEXT;

UPDATE "Credential" SET "rateLimitedAt" = now() WHERE "rateLimitedUntil" IS NOT NULL;

CREATE INDEX "InboxItem_absence" ON "InboxItem" (open) WHERE "agentId" IS NOT NULL;
CREATE INDEX "Task_files" ON "Task" USING gin (attachments jsonb_path_ops) WHERE attachments IS NOT NULL;
