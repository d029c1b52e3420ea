-- The builds of agent $2 on benchmark $1, oldest first, under a filter and a choice.
-- The digest covers all that an annotation can change, as well as what was logged.
WITH parts AS (
    SELECT batch, agent_version, source_id, min(finished_at) AS first, max(finished_at) AS last,
           min(arrival) AS arrival, count(*) AS runs,
           count(*) FILTER (WHERE status = 'pending') AS pending,
           sum(hash_record_extended(ROW(identity, content, status, success, score, confidence,
                                        violation_levels, violation_severities,
                                        violations_by), 0)) AS digest
    FROM relix_store.counted_runs
    WHERE benchmark = $1 AND agent = $2
      AND ($3::timestamptz IS NULL OR finished_at >= $3)
      AND ($4::timestamptz IS NULL OR finished_at < $4)
      AND ($5::text IS NULL OR batch = $5)
      AND ($6::json IS NULL OR relix_store.build_name(batch, agent_version, finished_at, source_id)
                               IN (SELECT json_array_elements_text($6)))
      AND ($7::text IS NULL OR agent_version = $7)
      AND ($8::timestamptz IS NULL OR relix_store.run_time(finished_at, source_id) >= $8)
    GROUP BY batch, agent_version, source_id, (finished_at AT TIME ZONE 'UTC')::date
), dated AS (
    SELECT p.*, s.received_at, coalesce(first, s.received_at) AS started_at,
           coalesce(last, s.received_at) AS ended_at
    FROM parts p JOIN relix_store.sources s ON s.id = p.source_id
)
SELECT ROW(ARRAY(
    SELECT ROW(relix_store.build_name(batch, agent_version, started_at, NULL),
               CASE WHEN count(batch) > 0 THEN 'batch' WHEN count(agent_version) > 0 THEN 'version'
                    ELSE 'day' END,
               relix_store.utc(min(started_at)), relix_store.utc(max(ended_at)), sum(runs)::bigint,
               sum(pending)::bigint, sum(digest)::text,
               array_agg(DISTINCT agent_version) FILTER (WHERE agent_version IS NOT NULL),
               extract(epoch FROM now() - max(received_at))::float8)
    FROM dated
    GROUP BY relix_store.build_name(batch, agent_version, started_at, NULL)
    ORDER BY min(started_at), min(source_id), min(arrival)));
