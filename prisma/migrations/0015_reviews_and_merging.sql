-- AlterTable
ALTER TABLE "Project" ADD COLUMN     "requireReview" BOOLEAN NOT NULL DEFAULT true;

-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "reviewEscalated" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "strayWork" TEXT;

-- AlterTable
ALTER TABLE "Branch" ADD COLUMN     "approvedById" TEXT,
ADD COLUMN     "approvedHead" TEXT,
ADD COLUMN     "authorIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "declinedHead" TEXT;

-- CreateTable
CREATE TABLE "BranchView" (
    "taskId" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "head" TEXT NOT NULL,

    CONSTRAINT "BranchView_pkey" PRIMARY KEY ("taskId","actorId")
);
