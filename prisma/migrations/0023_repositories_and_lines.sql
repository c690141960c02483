-- AlterEnum
ALTER TYPE "TaskField" ADD VALUE 'REPOSITORY';

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "repositoryId" TEXT;

-- AlterTable
ALTER TABLE "Entry" ADD COLUMN     "lines" JSONB;

-- AlterTable
ALTER TABLE "CodeRepository" ADD COLUMN     "name" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "projectId" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Branch" ADD COLUMN     "repositoryId" TEXT;

-- Each repository so far is its project's main one, and is named after the end of its address.
UPDATE "CodeRepository" SET "projectId" = id, name = coalesce(nullif(left(regexp_replace(
  regexp_replace(regexp_replace(lower(url), '(/?\.git)?/*$', ''), '^.*[/:]', ''), '[^a-z0-9._-]+', '-', 'g'), 100), ''), 'code');
