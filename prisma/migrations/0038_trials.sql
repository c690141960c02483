-- CreateEnum
CREATE TYPE "TrialKind" AS ENUM ('CHANGE', 'RULE', 'PROPOSAL', 'MODEL', 'PRUNE', 'BISECT');

-- CreateEnum
CREATE TYPE "TrialVerdict" AS ENUM ('BETTER', 'WORSE', 'UNCLEAR');

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "scriptedModelUrl" TEXT,
ADD COLUMN     "trialPercent" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "trialsSince" TEXT;

-- CreateTable
CREATE TABLE "Trial" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "kind" "TrialKind" NOT NULL,
    "title" TEXT NOT NULL,
    "parentId" TEXT,
    "step" INTEGER NOT NULL,
    "starterId" TEXT,
    "agentId" TEXT,
    "rulePath" TEXT,
    "ruleText" TEXT,
    "proposalId" TEXT,
    "commitOid" TEXT,
    "baseline" JSONB NOT NULL,
    "candidate" JSONB NOT NULL,
    "caseIds" TEXT[],
    "taughtIds" TEXT[],
    "suspects" TEXT[],
    "models" JSONB NOT NULL,
    "repeats" INTEGER NOT NULL,
    "estimate" DOUBLE PRECISION NOT NULL,
    "verdict" "TrialVerdict",
    "summary" TEXT,
    "stopped" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Trial_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Trial_projectId_id_idx" ON "Trial"("projectId", "id");

-- CreateIndex
CREATE INDEX "Trial_parentId_idx" ON "Trial"("parentId");
