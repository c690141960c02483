-- AlterEnum
ALTER TYPE "TaskField" ADD VALUE 'ONE_PULL_REQUEST';

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "onePullRequest" BOOLEAN NOT NULL DEFAULT false;
