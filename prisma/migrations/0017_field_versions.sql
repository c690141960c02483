-- AlterTable
ALTER TABLE "Task" ADD COLUMN     "fieldVersions" JSONB;

-- What stays in every briefing: people's comments, questions to them, and send-backs. Agents write only in runs.
CREATE INDEX "Entry_lasting" ON "Entry" ("taskId", "seq")
  WHERE "kind" = 'COMMENT' AND ("runId" IS NULL OR 'admin' = ANY("mentions"))
    OR "field" = 'STATUS' AND "before" = 'IN_REVIEW' AND "after" IN ('BACKLOG', 'TODO', 'IN_PROGRESS');

-- What a run has said, such as the reasons for which it sent work back.
CREATE INDEX "Entry_said" ON "Entry" ("runId", "seq") WHERE "kind" = 'COMMENT' AND "runId" IS NOT NULL;
