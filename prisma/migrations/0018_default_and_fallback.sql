-- AlterTable
ALTER TABLE "Credential" ADD COLUMN     "chosenAsDefault" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "fallbackId" TEXT;
