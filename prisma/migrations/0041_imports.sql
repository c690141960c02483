-- AlterEnum
ALTER TYPE "EntrySource" ADD VALUE 'IMPORTED';

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "imported" JSONB,
ADD COLUMN     "oldKey" TEXT;

-- AlterTable
ALTER TABLE "Entry" ADD COLUMN     "importedAuthor" TEXT;

CREATE INDEX "Task_old_key" ON "Task" ("oldKey") WHERE "oldKey" IS NOT NULL;
