-- CreateEnum
CREATE TYPE "ReplayKind" AS ENUM ('REPLAY', 'ORIGINAL', 'ACCEPTED');

-- CreateEnum
CREATE TYPE "ReplayStatus" AS ENUM ('QUEUED', 'RUNNING', 'ENDED', 'STOPPED');

-- CreateEnum
CREATE TYPE "ReplayOutcome" AS ENUM ('PASSED', 'FAILED', 'UNDECIDED');

-- AlterEnum
ALTER TYPE "MemoryFileKind" ADD VALUE 'CASE';

-- AlterTable
ALTER TABLE "Briefing" ADD COLUMN     "code" JSONB,
ADD COLUMN     "task" JSONB;

-- AlterTable
ALTER TABLE "Grant" ADD COLUMN     "inTrials" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "Replay" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "kind" "ReplayKind" NOT NULL,
    "caseId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "criterion" TEXT,
    "command" TEXT,
    "seconds" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "acceptedSeq" INTEGER,
    "trialId" TEXT,
    "arm" TEXT,
    "setup" JSONB,
    "status" "ReplayStatus" NOT NULL,
    "starts" INTEGER NOT NULL,
    "outages" INTEGER NOT NULL,
    "notBefore" TIMESTAMPTZ(3),
    "expiresAt" TIMESTAMPTZ(3),
    "credentialId" TEXT,
    "model" TEXT,
    "inputTokens" DOUBLE PRECISION NOT NULL,
    "cachedTokens" DOUBLE PRECISION NOT NULL,
    "outputTokens" DOUBLE PRECISION NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,
    "judgeTokens" DOUBLE PRECISION NOT NULL,
    "cost" DOUBLE PRECISION,
    "outcome" "ReplayOutcome",
    "reason" TEXT,
    "work" JSONB,
    "commandOutput" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "startedAt" TIMESTAMPTZ(3),
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Replay_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Replay_endedAt_id_idx" ON "Replay"("endedAt", "id");

-- CreateIndex
CREATE INDEX "Replay_trialId_id_idx" ON "Replay"("trialId", "id");

-- CreateIndex
CREATE INDEX "Replay_digest_kind_idx" ON "Replay"("digest", "kind");
