-- Bodies in standard SQL are bound when they are created, so search_path cannot change them.

CREATE OR REPLACE FUNCTION relix.pass_hat(n bigint, successes bigint, k bigint)
RETURNS float8 LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    chance float8 := 1;
BEGIN
    IF successes NOT BETWEEN 0 AND n OR k < 1 THEN
        RAISE invalid_parameter_value
            USING MESSAGE = 'successes must be between 0 and n, and k must be 1 or more';
    END IF;
    IF n < k THEN
        RETURN NULL;
    END IF;
    FOR drawn IN 0 .. k - 1 LOOP
        chance := chance * (successes - drawn) / (n - drawn);
        IF chance < 1e-280 THEN -- PostgreSQL treats underflow as an error
            RETURN 0;
        END IF;
    END LOOP;
    RETURN chance;
END $$;

COMMENT ON FUNCTION relix.pass_hat(bigint, bigint, bigint) IS
    'The chance that k runs of a task all succeed, from the successes among its n runs; '
    'NULL when n is below k. Its mean over tasks is the metric pass_hat_K.';

CREATE OR REPLACE FUNCTION relix.pass_at(n bigint, successes bigint, k bigint)
RETURNS float8 LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN 1 - relix.pass_hat(n, n - successes, k);

COMMENT ON FUNCTION relix.pass_at(bigint, bigint, bigint) IS
    'The chance that at least one of k runs of a task succeeds, from the successes among its n '
    'runs; NULL when n is below k. Its mean over tasks is the metric pass_at_K.';

-- It runs as its owner, because no view holds every result of an old snapshot.
CREATE OR REPLACE FUNCTION relix.metrics_at(moment timestamptz)
RETURNS TABLE (agent text, benchmark text, metric text, value float8, low float8, high float8,
               se float8, tasks integer, snapshot bigint, created_at timestamptz, components text[])
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
    SELECT a.agent, a.benchmark, m.*, s.id, s.created_at, a.components
    FROM (SELECT id, created_at FROM relix_store.snapshots
          WHERE created_at <= moment ORDER BY id DESC LIMIT 1) s
    JOIN relix_store.snapshot_boards sb ON sb.snapshot_id = s.id
    JOIN relix_store.board_entries e USING (board_id)
    JOIN relix_store.assessments a ON a.id = e.assessment_id,
    unnest(a.metric_names, a.metric_values, a.metric_lows, a.metric_highs, a.metric_ses,
           a.metric_tasks) m;
END;

COMMENT ON FUNCTION relix.metrics_at(timestamptz) IS
    'The measured metrics in the last kept snapshot made at or before the moment; '
    'no rows when there is none. Its columns mean the same as in metrics and metric_history.';

CREATE OR REPLACE FUNCTION relix.compare(benchmark text, a text, b text)
RETURNS TABLE (metric text, difference float8, low float8, high float8, se float8, verdict text,
               withheld text, a_value float8, b_value float8, tasks integer, components text[],
               snapshot bigint)
LANGUAGE plpgsql STABLE STRICT SET jit = off AS $$
BEGIN
    RETURN QUERY
    WITH pair AS (
        SELECT c.*, k.place
        FROM relix.comparisons c JOIN relix.metric_catalog k USING (metric)
        WHERE c.benchmark = compare.benchmark
          AND (c.a, c.b) IN ((compare.a, compare.b), (compare.b, compare.a))
        ORDER BY k.place)
    SELECT p.metric, p.difference, p.low, p.high, p.se, p.verdict,
           p.withheld, p.a_value, p.b_value, p.tasks, p.components, p.snapshot
    FROM pair p WHERE p.a = compare.a
    UNION ALL
    SELECT p.metric, 0 - p.difference, 0 - p.high, 0 - p.low, p.se,
           CASE p.verdict WHEN 'better' THEN 'worse' WHEN 'worse' THEN 'better' ELSE p.verdict END,
           p.withheld, p.b_value, p.a_value, p.tasks, p.components, p.snapshot
    FROM pair p WHERE p.a = compare.b;
    IF NOT FOUND THEN
        RAISE NOTICE 'no comparison of % and % on % is published',
            to_json(a), to_json(b), to_json(benchmark)
            USING HINT = 'relix.comparisons lists the pairs; the command relix compare takes any.';
    END IF;
END $$;

COMMENT ON FUNCTION relix.compare(text, text, text) IS
    'The rows of comparisons for one pair, in either order, as b minus a; '
    'no rows and a notice when the pair is not published.';
