-- AlterTable
ALTER TABLE "Revision" ADD COLUMN     "keptHead" INTEGER,
ADD COLUMN     "keptTail" INTEGER;

-- CreateTable
CREATE TABLE "LogPack" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "first" INTEGER NOT NULL,
    "last" INTEGER NOT NULL,
    "lines" TEXT[],
    "expired" BOOLEAN NOT NULL,

    CONSTRAINT "LogPack_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "LogPack_runId_first_idx" ON "LogPack"("runId", "first");

-- CreateIndex
CREATE INDEX "Attachment_projectId_size_idx" ON "Attachment"("projectId", "size");
