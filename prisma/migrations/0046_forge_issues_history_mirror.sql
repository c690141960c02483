-- AlterEnum
ALTER TYPE "RunKind" ADD VALUE 'HISTORY';

-- CreateTable
CREATE TABLE "HistoryStudy" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "pulls" INTEGER NOT NULL,
    "comments" JSONB NOT NULL,
    "leftOut" JSONB NOT NULL,
    "tokens" INTEGER NOT NULL,
    "cost" DOUBLE PRECISION,
    "startedAt" TIMESTAMPTZ(3),
    "runId" TEXT,
    "summary" TEXT,
    "lessons" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "HistoryStudy_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IssueWatch" (
    "id" TEXT NOT NULL,
    "label" TEXT,
    "problem" TEXT,

    CONSTRAINT "IssueWatch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ForgeIssue" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "taskId" TEXT,
    "closed" BOOLEAN NOT NULL,
    "tries" INTEGER NOT NULL,
    "retryAt" TIMESTAMPTZ(3),

    CONSTRAINT "ForgeIssue_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "MemoryMirror" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "username" TEXT,
    "sealedToken" TEXT,
    "pushedOid" TEXT,
    "pushedAt" TIMESTAMPTZ(3),
    "problem" TEXT,
    "failures" INTEGER NOT NULL,
    "notBefore" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "MemoryMirror_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "HistoryStudy_projectId_id_idx" ON "HistoryStudy"("projectId", "id");

-- CreateIndex
CREATE INDEX "ForgeIssue_closed_taskId_idx" ON "ForgeIssue"("closed", "taskId");
