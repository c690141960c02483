-- AlterEnum
ALTER TYPE "InboxKind" ADD VALUE 'HAND_BACK';

-- AlterTable
ALTER TABLE "Lease" ADD COLUMN     "handBackSeq" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "handBackFromId" TEXT,
ADD COLUMN     "handBackSeq" INTEGER,
ADD COLUMN     "handBackUnanswered" BOOLEAN NOT NULL DEFAULT false;

CREATE INDEX "Task_handed_back" ON "Task" ("projectId") WHERE "handBackById" IS NOT NULL;
CREATE INDEX "Task_covered" ON "Task" ("handBackFromId") WHERE "handBackFromId" IS NOT NULL;
