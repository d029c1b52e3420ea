-- For each of the JSON array $1 of names of runs, in order: how many runs that count fit it, one of
-- them, and the fields in which they differ. $2, if given, is the only benchmark to look in.
WITH wanted AS (
    SELECT * FROM ROWS FROM (jsonb_to_recordset($1) AS (
        result_id integer, identity uuid, agent text, benchmark text, task text, id text,
        trial bigint, batch text, condition text, variant text)) WITH ORDINALITY
), results AS MATERIALIZED (
    -- A result's number differs from store to store, so names outrank it.
    SELECT w.*, n.id AS result
    FROM (SELECT DISTINCT result_id, agent, benchmark FROM wanted) w
    JOIN relix_store.named_results n
      ON (w.agent IS NULL OR w.agent IN (n.agent, n.logged_agent))
     AND (w.benchmark IS NULL OR w.benchmark IN (n.benchmark, n.logged_benchmark))
     AND (n.id = w.result_id OR (w.agent, w.benchmark) IS NOT NULL)
     AND ($2::text IS NULL OR $2 IN (n.benchmark, n.logged_benchmark))
), placed AS MATERIALIZED (
    SELECT w.*, n.result FROM wanted w JOIN results n
      ON (n.result_id, n.agent, n.benchmark) IS NOT DISTINCT FROM (w.result_id, w.agent, w.benchmark)
), keyed AS MATERIALIZED (
    SELECT DISTINCT r.result_id, r.identity, r.task
    FROM (SELECT DISTINCT result FROM placed WHERE task IS NULL) p, LATERAL (
        SELECT result_id, identity, task FROM relix_store.versions
        WHERE result_id = p.result OFFSET 0) r
    WHERE (r.identity IN (SELECT identity FROM placed WHERE task IS NULL)) IS TRUE
), found AS (
    SELECT w.ordinality, count(*) AS runs, min(r.result_id) AS result_id, min(r.task) AS task,
           min(r.identity::text) AS identity,
           concat_ws(', ', CASE WHEN count(DISTINCT r.trial) > 1 THEN 'trial' END,
                     CASE WHEN count(DISTINCT r.condition) > 1 THEN 'condition' END,
                     CASE WHEN count(DISTINCT coalesce(r.variant, '')) > 1 THEN 'variant' END,
                     CASE WHEN count(DISTINCT coalesce(r.batch, '')) > 1 THEN 'batch' END,
                     CASE WHEN count(DISTINCT r.run_id) > 1 THEN 'id' END) AS differences
    FROM placed w
    LEFT JOIN keyed k ON (k.result_id, k.identity) = (w.result, w.identity), LATERAL (
        SELECT result_id, task, identity, trial, condition, variant, batch, run_id
        FROM relix_store.counted_runs_of(w.result, coalesce(w.task, k.task) COLLATE "C") r
        WHERE (w.identity IS NULL OR r.identity = w.identity)
          AND (w.id IS NULL OR r.run_id = w.id) AND (w.trial IS NULL OR r.trial = w.trial)
          AND (w.batch IS NULL OR r.batch = w.batch) AND (w.variant IS NULL OR r.variant = w.variant)
          AND (w.condition IS NULL OR r.condition = w.condition)
        OFFSET 0) r
    GROUP BY 1
)
SELECT coalesce(f.runs, 0), f.result_id, f.task, f.identity, f.differences,
       w.ordinality IN (SELECT ordinality FROM placed) AS has_result
FROM wanted w LEFT JOIN found f USING (ordinality)
ORDER BY w.ordinality;
