-- AlterTable
ALTER TABLE "SearchCursor" ADD COLUMN     "commit" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "path" TEXT;

-- Each project now follows its own commits. The row `memory` stays for nodes that are not upgraded yet.
INSERT INTO "SearchCursor" (id, position, commit)
SELECT project.id, 0, memory.position FROM "Project" project, "SearchCursor" memory WHERE memory.id = 'memory'
ON CONFLICT (id) DO UPDATE SET commit = excluded.commit;

-- With the project in the index, a search skips the other projects' entries. GIN takes an array without an extension.
-- The list of unmerged entries never gives its pages back, so it is kept to a quarter of its usual size.
DROP INDEX "SearchText_titled", "SearchText_comments";
CREATE INDEX "SearchText_titled" ON "SearchText" USING gin ("text" gin_trgm_ops, (ARRAY["projectId"]))
  WITH (gin_pending_list_limit = 1024) WHERE "title" IS NOT NULL;
CREATE INDEX "SearchText_comments" ON "SearchText" USING gin ("text" gin_trgm_ops, (ARRAY["projectId"]))
  WITH (gin_pending_list_limit = 1024) WHERE "title" IS NULL;

-- The index follows one list for each project that it is asked for, which pays only for a few.
CREATE OR REPLACE FUNCTION search_texts(patterns text[], projects text[], in_comments boolean)
RETURNS TABLE (id text, "taskId" text, "inTitle" boolean, "writtenAt" timestamptz)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  few boolean := cardinality(projects) <= 20;
BEGIN
  IF in_comments AND few THEN
    RETURN QUERY SELECT s.id, s."taskId", false, s."writtenAt"::timestamptz FROM "SearchText" s
    WHERE s.title IS NULL AND s.text LIKE patterns[1] AND s.text LIKE ALL(patterns[2:]) AND ARRAY[s."projectId"] && projects;
  ELSIF in_comments THEN
    RETURN QUERY SELECT s.id, s."taskId", false, s."writtenAt"::timestamptz FROM "SearchText" s
    WHERE s.title IS NULL AND s.text LIKE patterns[1] AND s.text LIKE ALL(patterns[2:]) AND s."projectId" = ANY(projects);
  ELSIF few THEN
    RETURN QUERY SELECT s.id, s."taskId", s.title LIKE ALL(patterns), s."writtenAt"::timestamptz FROM "SearchText" s
    WHERE s.title IS NOT NULL AND s.text LIKE patterns[1] AND s.text LIKE ALL(patterns[2:]) AND ARRAY[s."projectId"] && projects;
  ELSE
    RETURN QUERY SELECT s.id, s."taskId", s.title LIKE ALL(patterns), s."writtenAt"::timestamptz FROM "SearchText" s
    WHERE s.title IS NOT NULL AND s.text LIKE patterns[1] AND s.text LIKE ALL(patterns[2:]) AND s."projectId" = ANY(projects);
  END IF;
END
$$;
