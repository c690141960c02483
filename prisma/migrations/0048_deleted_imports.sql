-- CreateTable
CREATE TABLE "DeletedImport" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,

    CONSTRAINT "DeletedImport_pkey" PRIMARY KEY ("id")
);
