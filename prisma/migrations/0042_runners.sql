-- AlterEnum
ALTER TYPE "InboxKind" ADD VALUE 'CONSENT';

-- AlterTable
ALTER TABLE "Actor" ADD COLUMN     "program" TEXT,
ADD COLUMN     "runnerId" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "askedId" TEXT,
ADD COLUMN     "runnerId" TEXT,
ADD COLUMN     "vouchedBy" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Pairing" ADD COLUMN     "runner" JSONB;

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "vouchedBy" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "Runner" (
    "id" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "machine" TEXT NOT NULL,
    "programs" JSONB NOT NULL,
    "limits" JSONB NOT NULL,
    "projectIds" TEXT[],
    "session" TEXT,
    "online" BOOLEAN NOT NULL,
    "sealedToken" TEXT,
    "lastContactAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Runner_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Runner_tokenHash_key" ON "Runner"("tokenHash");

CREATE INDEX "Run_on_runner" ON "Run" ("runnerId", "startedAt") WHERE "runnerId" IS NOT NULL;

-- A person vouches for an open task of theirs on which only they and the server's own agents have worked.
-- Any other earlier task needs an approval before a runner takes it.
UPDATE "Task" task SET "vouchedBy" = ARRAY["creatorId"]
WHERE status NOT IN ('DONE', 'CANCELLED') AND "creatorId" = "requesterId" AND "subtaskCount" = 0
  AND NOT EXISTS (SELECT FROM "Run" WHERE "taskId" = task.id AND "startedAt" IS NOT NULL AND "credentialId" IS NULL)
  AND NOT EXISTS (
    SELECT FROM "Entry" entry WHERE entry."taskId" = task.id AND (
      source IN ('WRITER', 'STRANGER') OR "authorId" <> task."creatorId"
        AND NOT EXISTS (SELECT FROM "Run" WHERE id = entry."runId" AND "taskId" = task.id)));
