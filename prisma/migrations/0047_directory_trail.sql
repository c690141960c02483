ALTER TABLE "Instance" ADD COLUMN "trail" JSONB;

-- It keeps the last 16 versions. A node that is further behind reads the whole directory.
CREATE FUNCTION extend_trail(trail jsonb, version integer, changed jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN jsonb_array_length(trail) >= 16 THEN trail - 0 ELSE coalesce(trail, '[]') END
    || jsonb_build_object('version', version, 'changed', changed)
$$;

-- The end of a session changes no row of the directory.
CREATE OR REPLACE FUNCTION move_directory() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE "Instance" SET "directoryVersion" = "directoryVersion" + 1, trail = extend_trail(trail, "directoryVersion" + 1, '{}');
  RETURN NULL;
END
$$;
