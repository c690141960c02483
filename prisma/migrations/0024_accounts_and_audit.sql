-- CreateEnum
CREATE TYPE "AuditArea" AS ENUM ('SIGN_IN', 'PEOPLE', 'ROLES', 'TOKENS', 'CREDENTIALS', 'AGENTS', 'GRANTS', 'REPOSITORIES', 'PROJECTS', 'WEBHOOKS');

-- AlterTable
ALTER TABLE "Token" ADD COLUMN     "expired" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "expiresAt" TIMESTAMPTZ(3),
ADD COLUMN     "lastUsedAt" TIMESTAMPTZ(3),
ADD COLUMN     "projectId" TEXT,
ADD COLUMN     "readOnly" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "area" "AuditArea" NOT NULL,
    "actor" TEXT,
    "token" TEXT,
    "project" TEXT,
    "text" TEXT NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SecondFactor" (
    "id" TEXT NOT NULL,
    "sealedSecret" TEXT NOT NULL,
    "confirmed" BOOLEAN NOT NULL,
    "lastStep" INTEGER NOT NULL,
    "failures" INTEGER NOT NULL,
    "recoveryHashes" TEXT[],

    CONSTRAINT "SecondFactor_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Identity" (
    "id" TEXT NOT NULL,
    "personId" TEXT NOT NULL,
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Pairing" (
    "id" TEXT NOT NULL,
    "code" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "origin" TEXT,
    "project" TEXT,
    "readOnly" BOOLEAN NOT NULL,
    "declined" BOOLEAN NOT NULL,
    "sealedToken" TEXT,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Pairing_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "AuditEntry_area_id_idx" ON "AuditEntry"("area", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_actor_id_idx" ON "AuditEntry"("actor", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Identity_issuer_subject_key" ON "Identity"("issuer", "subject");

-- CreateIndex
CREATE UNIQUE INDEX "Identity_personId_issuer_key" ON "Identity"("personId", "issuer");

-- CreateIndex
CREATE UNIQUE INDEX "Pairing_code_key" ON "Pairing"("code");
