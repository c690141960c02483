-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "costLevel" "BudgetLevel" NOT NULL DEFAULT 'AMPLE',
ADD COLUMN     "monthlyCostLimit" DOUBLE PRECISION;

-- AlterTable
ALTER TABLE "Actor" ADD COLUMN     "costLevel" "BudgetLevel" NOT NULL DEFAULT 'AMPLE',
ADD COLUMN     "monthlyCostLimit" DOUBLE PRECISION;

-- AlterTable
ALTER TABLE "Spending" ADD COLUMN     "unpricedTokens" DOUBLE PRECISION NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "MonthlySpending" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "model" TEXT,
    "tokens" DOUBLE PRECISION NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,
    "unpricedTokens" DOUBLE PRECISION NOT NULL,
    "told" BOOLEAN NOT NULL,

    CONSTRAINT "MonthlySpending_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "MonthlySpending_projectId_month_idx" ON "MonthlySpending"("projectId", "month");

-- CreateIndex
CREATE INDEX "MonthlySpending_agentId_month_idx" ON "MonthlySpending"("agentId", "month");

-- What earlier runs used counts on the day on which they started.
WITH zones AS MATERIALIZED (
  SELECT id, coalesce((SELECT name FROM pg_timezone_names WHERE lower(name) = lower("timeZone") LIMIT 1), 'UTC') AS zone
  FROM "Project"),
used AS (
  SELECT "projectId", "agentId", model, to_char("startedAt" AT TIME ZONE zone, 'YYYY-MM-DD') AS day, cost,
    "inputTokens" + "outputTokens" + "cachedTokens" / 10 AS tokens
  FROM "Run" JOIN zones ON zones.id = "projectId" WHERE "startedAt" IS NOT NULL),
days AS (
  UPDATE "Spending" spending SET "unpricedTokens" = least(spending.tokens, unpriced.tokens)
  FROM (SELECT "projectId", day, sum(tokens) AS tokens FROM used WHERE cost IS NULL GROUP BY 1, 2) unpriced
  WHERE spending.id = unpriced."projectId" || ' ' || unpriced.day)
INSERT INTO "MonthlySpending" (id, "projectId", month, "agentId", model, tokens, cost, "unpricedTokens", told)
SELECT concat_ws(' ', "projectId", month, "agentId", coalesce(model, '')), "projectId", month, "agentId", model,
  sum(tokens), coalesce(sum(cost), 0), coalesce(sum(tokens) FILTER (WHERE cost IS NULL), 0), false
FROM (SELECT *, left(day, 7) AS month FROM used WHERE tokens > 0 OR cost > 0) monthly
GROUP BY "projectId", month, "agentId", model;
