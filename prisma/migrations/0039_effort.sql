-- CreateEnum
CREATE TYPE "ReasoningEffort" AS ENUM ('LOW', 'MEDIUM', 'HIGH');

-- AlterTable
ALTER TABLE "Actor" ADD COLUMN     "maxOutputTokens" INTEGER,
ADD COLUMN     "reasoningEffort" "ReasoningEffort";
