CREATE INDEX "Task_stuck" ON "Task" ("updatedAt", id) WHERE status IN ('TODO', 'IN_PROGRESS', 'IN_REVIEW')
  AND (hold IS NOT NULL OR "askerIds" <> '{}' OR "awaitingMerge" OR "handBackUnanswered"
    OR "reviewEscalated" AND status = 'IN_REVIEW'
    OR "takenById" IS NULL AND ("failedAttempts" > 0
      OR resting AND kind <> 'STANDING' AND status <> 'IN_REVIEW' AND "openBlockers" = 0 AND "openSubtasks" = 0));
CREATE INDEX "Task_under_way" ON "Task" ("assigneeId", "projectId") WHERE status IN ('TODO', 'IN_PROGRESS');
CREATE INDEX "Run_failed" ON "Run" (id) WHERE error IS NOT NULL;
CREATE INDEX "InboxItem_kinds" ON "InboxItem" ("personId", open, kind) WHERE open;
