-- From runs to a snapshot in three steps, each redone only where its inputs changed: a result's
-- runs give a sample, a benchmark's samples give a board, and the boards give a snapshot.

-- Without statistics, the planner would take nearly every run to have a task_count, and read them all.
CREATE OR REPLACE FUNCTION relix_store.results_with_unlisted_tasks()
RETURNS SETOF integer LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off ROWS 10 AS $$
BEGIN
    RETURN QUERY SELECT DISTINCT result_id FROM relix_store.runs WHERE task_count IS NOT NULL;
END $$;

-- The tasks that a log leaves out take their names from every result of the benchmark.
CREATE OR REPLACE VIEW relix_store.wanted_samples AS
SELECT benchmark, agent,
       concat_ws(' ', changes, section ->> 'window', section ->> 'exclude_task',
                 CASE WHEN leaves_tasks_out THEN (
                     SELECT sum(n.changes) FROM relix_store.named_results n
                     WHERE n.benchmark = results.benchmark) END) AS version,
       section
FROM (SELECT benchmark, agent, string_agg(id || ':' || changes, ' ' ORDER BY id) AS changes,
             bool_or(id IN (SELECT relix_store.results_with_unlisted_tasks())) AS leaves_tasks_out
      FROM relix_store.named_results GROUP BY 1, 2) results,
LATERAL (SELECT document -> 'benchmark' -> benchmark FROM relix_store.settings) settings (section);

-- A result is stale while its sample has another version than is wanted, or another formula.
CREATE OR REPLACE FUNCTION relix_store.stale_results(formula text)
RETURNS SETOF relix_store.wanted_samples LANGUAGE sql STABLE AS $$
    SELECT w.*
    FROM relix_store.wanted_samples w LEFT JOIN relix_store.samples s USING (benchmark, agent)
    WHERE s.version IS DISTINCT FROM w.version OR s.formula_version <> formula;
$$;

-- The retractions in force that withdrew runs of each result.
CREATE OR REPLACE VIEW relix_store.result_retractions AS
SELECT n.benchmark, n.agent, x.id, t.first_received_at
FROM relix_store.named_results n
JOIN relix_store.retracted_results t ON t.result_id = n.id
JOIN relix_store.retractions x ON x.id = t.retraction_id AND x.restored_at IS NULL;

-- What sampling a result starts from; no row unless it is stale.
CREATE OR REPLACE FUNCTION relix_store.begin_sample(of_benchmark text, of_agent text, formula text)
RETURNS TABLE (version text, section text, earlier_listing bytea, retractions text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT w.version, w.section::text,
           (SELECT s.build_listing FROM relix_store.samples s
            WHERE (s.benchmark, s.agent, s.formula_version) = (of_benchmark, of_agent, formula)),
           ARRAY(SELECT DISTINCT x.id FROM relix_store.result_retractions x
                 WHERE (x.benchmark, x.agent) = (of_benchmark, of_agent) ORDER BY 1)::text
    FROM relix_store.stale_results(formula) w
    WHERE w.benchmark = of_benchmark AND w.agent = of_agent;
END $$;
CALL relix_store.plan_once('relix_store.begin_sample');

-- A benchmark is stale while its newest board has another key than this, or another formula.
CREATE OR REPLACE VIEW relix_store.wanted_boards AS
SELECT s.benchmark,
       encode(sha256(convert_to(jsonb_build_array(
           (SELECT document -> 'method' FROM relix_store.settings),
           (SELECT document -> 'benchmark' -> s.benchmark FROM relix_store.settings),
           jsonb_agg(jsonb_build_array(s.agent, s.digest, d.details) ORDER BY s.agent)
       )::text || concat(
           (SELECT version FROM relix_store.exposure_versions e WHERE e.benchmark = s.benchmark),
           (SELECT version FROM relix_store.rated_benchmarks r WHERE r.benchmark = s.benchmark)
       ), 'UTF8')), 'hex') AS key
FROM relix_store.samples s JOIN relix_store.result_details d USING (benchmark, agent)
WHERE s.runs > 0
GROUP BY s.benchmark;

-- The boards that the next snapshot will hold.
CREATE OR REPLACE VIEW relix_store.newest_boards AS
SELECT b.id, live.benchmark, b.key, b.formula_version, b.method_settings
FROM (SELECT DISTINCT benchmark FROM relix_store.samples WHERE runs > 0) live,
LATERAL (
    SELECT * FROM relix_store.boards WHERE benchmark = live.benchmark ORDER BY id DESC LIMIT 1) b
WHERE EXISTS (SELECT FROM relix_store.board_details d WHERE d.board_id = b.id OFFSET 0);
