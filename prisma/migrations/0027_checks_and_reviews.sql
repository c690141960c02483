-- CreateEnum
CREATE TYPE "CheckState" AS ENUM ('PENDING', 'PASSED', 'FAILED');

-- CreateEnum
CREATE TYPE "MergeMethod" AS ENUM ('MERGE', 'SQUASH', 'REBASE');

-- CreateEnum
CREATE TYPE "EntrySource" AS ENUM ('CHECK', 'WRITER', 'STRANGER');

-- AlterEnum
ALTER TYPE "InboxKind" ADD VALUE 'CHECKS';

-- AlterEnum
ALTER TYPE "Forge" ADD VALUE 'GITLAB';

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "checks" "CheckState";

-- AlterTable
ALTER TABLE "Entry" ADD COLUMN     "forge" JSONB,
ADD COLUMN     "source" "EntrySource";

-- CreateTable
CREATE TABLE "MergeRules" (
    "id" TEXT NOT NULL,
    "checkCommand" TEXT,
    "checkMinutes" INTEGER NOT NULL,
    "mergeMethod" "MergeMethod",

    CONSTRAINT "MergeRules_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BranchChecks" (
    "id" TEXT NOT NULL,
    "repositoryId" TEXT NOT NULL,
    "onForge" BOOLEAN NOT NULL,
    "head" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "reported" JSONB NOT NULL,
    "asked" BOOLEAN NOT NULL,
    "fault" TEXT,
    "awaited" TEXT[],
    "expectsAny" BOOLEAN,
    "own" JSONB,
    "ownCommand" TEXT,
    "claimedUntil" TIMESTAMPTZ(3),
    "mergeTried" BOOLEAN NOT NULL,
    "queue" JSONB,
    "told" TEXT[],
    "overriddenById" TEXT,

    CONSTRAINT "BranchChecks_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ForgeReviews" (
    "id" TEXT NOT NULL,
    "taken" TEXT[],
    "strangersComments" INTEGER NOT NULL,
    "changesRequestedBy" TEXT[],

    CONSTRAINT "ForgeReviews_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ForgeReply" (
    "id" TEXT NOT NULL,
    "taskId" TEXT NOT NULL,
    "tries" INTEGER NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ForgeReply_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "BranchChecks_repositoryId_since_idx" ON "BranchChecks"("repositoryId", "since");
