-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "tokensEstimated" BOOLEAN NOT NULL DEFAULT false;
