-- CreateEnum
CREATE TYPE "MailChoice" AS ENUM ('SOON', 'DAILY', 'NEVER');

-- AlterTable
ALTER TABLE "Webhook" ADD COLUMN     "name" TEXT;

-- AlterTable
ALTER TABLE "Delivery" ADD COLUMN     "type" TEXT;

-- CreateTable
CREATE TABLE "NotificationChoices" (
    "id" TEXT NOT NULL,
    "mail" "MailChoice" NOT NULL,
    "digestHour" INTEGER NOT NULL,
    "timeZone" TEXT NOT NULL,
    "muted" "InboxKind"[],
    "mailedUpTo" TEXT NOT NULL,
    "digestAt" TIMESTAMPTZ(3),
    "retryAt" TIMESTAMPTZ(3),
    "mailError" TEXT,

    CONSTRAINT "NotificationChoices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PushDevice" (
    "id" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "sealedSubscription" TEXT NOT NULL,
    "pushedUpTo" TEXT NOT NULL,
    "retryAt" TIMESTAMPTZ(3),

    CONSTRAINT "PushDevice_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeliveryTry" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "type" TEXT,
    "error" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "DeliveryTry_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "DeliveryTry_webhookId_id_idx" ON "DeliveryTry"("webhookId", "id");

-- AddForeignKey
ALTER TABLE "PushDevice" ADD CONSTRAINT "PushDevice_id_fkey" FOREIGN KEY ("id") REFERENCES "SignInSession"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DeliveryTry" ADD CONSTRAINT "DeliveryTry_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;
