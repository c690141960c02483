-- AlterTable
ALTER TABLE "BranchView" ADD COLUMN     "earlierHead" TEXT;
