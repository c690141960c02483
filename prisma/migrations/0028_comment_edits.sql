-- AlterEnum
ALTER TYPE "TaskEventType" ADD VALUE 'COMMENT_EDITED';
ALTER TYPE "TaskEventType" ADD VALUE 'COMMENT_DELETED';

-- AlterTable
ALTER TABLE "Lease" ADD COLUMN     "erased" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Entry" ADD COLUMN     "editedAt" TIMESTAMPTZ(3),
ADD COLUMN     "editedSeq" INTEGER;

-- CreateTable
CREATE TABLE "CommentVersion" (
    "id" TEXT NOT NULL,
    "entryId" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "replacedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "CommentVersion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PendingErasure" (
    "id" TEXT NOT NULL,
    "texts" TEXT[],

    CONSTRAINT "PendingErasure_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "CommentVersion_entryId_idx" ON "CommentVersion"("entryId");

-- AddForeignKey
ALTER TABLE "CommentVersion" ADD CONSTRAINT "CommentVersion_entryId_fkey" FOREIGN KEY ("entryId") REFERENCES "Entry"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE INDEX "Entry_edited" ON "Entry" ("taskId", "editedSeq") WHERE "editedSeq" IS NOT NULL;
