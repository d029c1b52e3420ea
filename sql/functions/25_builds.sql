CREATE OR REPLACE FUNCTION relix_store.received_at(source bigint)
RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT received_at FROM relix_store.sources WHERE id = source);
END $$;

-- When a run ended or, if its log does not say, when it was received.
CREATE OR REPLACE FUNCTION relix_store.run_time(finished_at timestamptz, source bigint)
RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT coalesce(finished_at, relix_store.received_at(source));
$$;

CREATE OR REPLACE FUNCTION relix_store.build_name(
    batch text, version text, finished_at timestamptz, source bigint)
RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce(batch, version, to_char(
        relix_store.run_time(finished_at, source) AT TIME ZONE 'UTC', 'YYYY-MM-DD'));
$$;

-- A result's builds and events are stale while it was followed under another key than this. They
-- wait for its first board, since an event tells what the board shows.
CREATE OR REPLACE VIEW relix_store.wanted_builds AS
SELECT w.benchmark, w.agent, w.version, settings.digest AS settings, published.assessment_id,
       concat_ws(' ', w.version, settings.digest, published.assessment_id) AS key
FROM relix_store.wanted_samples w
LEFT JOIN (
    SELECT a.benchmark, a.agent, a.id AS assessment_id
    FROM relix_store.newest_boards b
    JOIN relix_store.board_entries e ON e.board_id = b.id
    JOIN relix_store.assessments a ON a.id = e.assessment_id) published USING (benchmark, agent),
LATERAL (
    SELECT md5(jsonb_build_array(document -> 'method', document -> 'benchmark' -> w.benchmark)::text)
    FROM relix_store.settings) settings (digest);

CREATE OR REPLACE FUNCTION relix_store.stale_builds(formula text)
RETURNS SETOF relix_store.wanted_builds LANGUAGE sql STABLE AS $$
    SELECT w.*
    FROM relix_store.wanted_builds w
    LEFT JOIN relix_store.followed_results f USING (benchmark, agent)
    WHERE CASE WHEN f.key IS NULL THEN w.assessment_id IS NOT NULL
               ELSE f.key <> w.key || ' ' || formula OR f.due_at <= now() END;
$$;

-- The row of layout_event.
CREATE OR REPLACE FUNCTION relix_store.event_row(e relix_store.events)
RETURNS relix_store.event LANGUAGE sql STABLE AS $$
    SELECT e.number, e.id::text, relix_store.utc(e.created_at), relix_store.utc(e.withdrawn_at),
           e.kind, e.direction, e.benchmark, e.agent, e.build, e.title, e.summary, e.moves;
$$;
