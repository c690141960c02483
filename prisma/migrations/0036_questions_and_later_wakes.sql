-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "wakeAt" TIMESTAMPTZ(3),
ADD COLUMN     "wakeFor" TEXT;

-- AlterTable
ALTER TABLE "Entry" ADD COLUMN     "options" TEXT[] DEFAULT ARRAY[]::TEXT[];

CREATE INDEX "Task_wakeAt" ON "Task" ("wakeAt") WHERE "wakeAt" IS NOT NULL;
