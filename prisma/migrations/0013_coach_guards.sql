-- AlterEnum
ALTER TYPE "InboxKind" ADD VALUE 'LESSON';

-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "alert" TEXT,
ADD COLUMN     "lessonNumber" INTEGER;

-- AlterTable
ALTER TABLE "Proposal" ADD COLUMN     "edited" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "reasons" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Lease" ADD COLUMN     "skipsSecondReader" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "InboxItem" ADD COLUMN     "firstLesson" INTEGER,
ADD COLUMN     "lastLesson" INTEGER;

-- CreateIndex
CREATE INDEX "Review_projectId_lessonNumber_idx" ON "Review"("projectId", "lessonNumber");

-- Until now a proposal waited for one of two kinds of reason.
UPDATE "Proposal" SET "reasons" = ARRAY[
  CASE WHEN EXISTS (SELECT FROM "Run" WHERE id = "runId" AND kind = 'REVIEW')
    THEN 'The Coach may not make this change by itself.'
    ELSE 'Only an admin changes instructions or the Custom Prompt.' END];
