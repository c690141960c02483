-- CreateEnum
CREATE TYPE "ViewLayout" AS ENUM ('BOARD', 'LIST');

-- AlterEnum
ALTER TYPE "TaskEventType" ADD VALUE 'DELETED';

-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "archived" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Event" ADD COLUMN     "taskNumber" INTEGER;

-- CreateTable
CREATE TABLE "View" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "shared" BOOLEAN NOT NULL,
    "layout" "ViewLayout" NOT NULL,
    "orderBy" TEXT NOT NULL,
    "filter" JSONB NOT NULL,

    CONSTRAINT "View_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Deletion" (
    "id" TEXT NOT NULL,

    CONSTRAINT "Deletion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "View_projectId_idx" ON "View"("projectId");

-- Search now compares curled quotes and dashes as the plain ones.
UPDATE "SearchText" SET "title" = translate("title", '‘’‚“”„‐–—', $$'''"""---$$), "text" = translate("text", '‘’‚“”„‐–—', $$'''"""---$$)
WHERE "text" ~ '‘|’|‚|“|”|„|‐|–|—';
