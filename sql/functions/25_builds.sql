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

-- The row of layout_build_listing: a result's builds, oldest first, under a filter and a choice.
-- A digest covers all that an annotation can change, as well as what was logged.
CREATE OR REPLACE FUNCTION relix_store.list_builds(
    of_benchmark text, of_agent text, since timestamptz, until timestamptz, of_batch text,
    names json, of_version text, from_time timestamptz)
RETURNS record LANGUAGE plpgsql STABLE AS $$
BEGIN
RETURN (
    WITH parts AS (
        SELECT batch, agent_version, source_id, min(finished_at) AS first, max(finished_at) AS last,
               min(arrival) AS arrival, count(*) AS runs,
               count(*) FILTER (WHERE status = 'pending') AS pending,
               sum(CASE WHEN credits IS NULL THEN uuid_hash_extended(content, uuid_hash(identity))
                        ELSE hash_record_extended(ROW(
                            identity, content, status, success, score, confidence, violation_levels,
                            violation_severities, violations_by), 0) END) AS digest
        FROM relix_store.counted_runs
        WHERE benchmark = of_benchmark AND agent = of_agent
          AND result_id = ANY ((SELECT relix_store.result_ids(of_benchmark, of_agent))::integer[])
          AND (since IS NULL OR finished_at >= since) AND (until IS NULL OR finished_at < until)
          AND (of_batch IS NULL OR batch = of_batch)
          AND (names IS NULL OR relix_store.build_name(batch, agent_version, finished_at, source_id)
                                IN (SELECT json_array_elements_text(names)))
          AND (of_version IS NULL OR agent_version = of_version)
          AND (from_time IS NULL OR relix_store.run_time(finished_at, source_id) >= from_time)
        GROUP BY batch, agent_version, source_id, (finished_at AT TIME ZONE 'UTC')::date
    ), dated AS (
        SELECT p.*, s.received_at, coalesce(first, s.received_at) AS started_at,
               coalesce(last, s.received_at) AS ended_at
        FROM parts p JOIN relix_store.sources s ON s.id = p.source_id
    )
    SELECT ROW(ARRAY(
        SELECT ROW(relix_store.build_name(batch, agent_version, started_at, NULL),
                   CASE WHEN count(batch) > 0 THEN 'batch'
                        WHEN count(agent_version) > 0 THEN 'version' ELSE 'day' END,
                   relix_store.utc(min(started_at)), relix_store.utc(max(ended_at)),
                   sum(runs)::bigint, sum(pending)::bigint, sum(digest)::text,
                   array_agg(DISTINCT agent_version) FILTER (WHERE agent_version IS NOT NULL),
                   extract(epoch FROM max(received_at))::float8)
        FROM dated
        GROUP BY relix_store.build_name(batch, agent_version, started_at, NULL)
        ORDER BY min(started_at), min(source_id), min(arrival))));
END $$;
CALL relix_store.plan_once('relix_store.list_builds');

-- A result's builds and events are stale while it was followed under another key than this. They
-- wait for its first board, since an event tells what the board shows.
CREATE OR REPLACE VIEW relix_store.wanted_builds AS
SELECT s.benchmark, s.agent, s.formula_version, s.build_listing, s.retractions,
       settings.digest AS settings, published.assessment_id,
       concat_ws(' ', s.version, s.formula_version, settings.digest, published.assessment_id) AS key
FROM relix_store.samples s
LEFT JOIN (
    SELECT b.benchmark, a.agent, a.id AS assessment_id
    FROM relix_store.newest_boards b, LATERAL (
        SELECT a.agent, a.id
        FROM relix_store.board_entries e JOIN relix_store.assessments a ON a.id = e.assessment_id
        WHERE e.board_id = b.id OFFSET 0) a) published USING (benchmark, agent),
LATERAL (
    SELECT md5(jsonb_build_array(document -> 'method', document -> 'benchmark' -> s.benchmark)::text)
    FROM relix_store.settings) settings (digest);

CREATE OR REPLACE FUNCTION relix_store.stale_builds(formula text)
RETURNS SETOF relix_store.wanted_builds LANGUAGE sql STABLE AS $$
    SELECT w.*
    FROM relix_store.wanted_builds w
    LEFT JOIN relix_store.followed_results f USING (benchmark, agent)
    WHERE w.formula_version = formula
      AND CASE WHEN f.key IS NULL THEN w.assessment_id IS NOT NULL
               ELSE f.key <> w.key OR f.due_at <= now() END;
$$;

-- What following a result starts from; no row unless it is stale.
CREATE OR REPLACE FUNCTION relix_store.begin_builds(of_benchmark text, of_agent text, formula text)
RETURNS TABLE (key text, listing bytea, now float8, settings text, method_section text,
               benchmark_section text, published relix_store.result, earlier relix_store.result,
               retractions text, new_retractions text[], undone_retractions text[],
               retracted_since text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT w.key, w.build_listing, extract(epoch FROM now())::float8, w.settings,
           (s.document -> 'method')::text, (s.document -> 'benchmark' -> of_benchmark)::text,
           (SELECT r FROM relix_store.newest_boards b
            JOIN relix_store.board_details d ON d.board_id = b.id, unnest(d.results) r
            WHERE b.benchmark = of_benchmark AND r.agent = of_agent),
           CASE WHEN f.settings = w.settings THEN f.earlier END, w.retractions::text,
           ARRAY(SELECT id::text FROM unnest(w.retractions) id WHERE id <> ALL (f.retractions)),
           ARRAY(SELECT id::text FROM unnest(f.retractions) id WHERE id <> ALL (w.retractions)),
           (SELECT min(x.first_received_at)::text FROM relix_store.result_retractions x
            WHERE (x.benchmark, x.agent) = (of_benchmark, of_agent)
              AND x.id = ANY (w.retractions) AND x.id <> ALL (f.retractions))
    FROM relix_store.stale_builds(formula) w
    LEFT JOIN relix_store.followed_results f USING (benchmark, agent), relix_store.settings s
    WHERE w.benchmark = of_benchmark AND w.agent = of_agent;
END $$;
CALL relix_store.plan_once('relix_store.begin_builds');

-- The row of layout_event.
CREATE OR REPLACE FUNCTION relix_store.event_row(e relix_store.events)
RETURNS relix_store.event LANGUAGE sql STABLE AS $$
    SELECT e.number, e.id::text, relix_store.utc(e.created_at), relix_store.utc(e.withdrawn_at),
           e.kind, e.direction, e.benchmark, e.agent, e.build, e.title, e.summary, e.moves;
$$;
