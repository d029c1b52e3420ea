-- What each annotator says of a run's success, and what of that corrects a judge.

-- A row for each run that counts and each annotator of it, the log included, with its latest word.
-- `seed` is that of its sheet, -1 where its sender says that it was picked at random, or else NULL.
CREATE OR REPLACE VIEW relix_store.verdicts AS
SELECT a.agent, a.benchmark, a.result_id, a.task, a.identity, w.name AS annotator,
       max(w.id) AS annotator_id, min(a.id) AS first_id,
       bool_or(a.logged_success) AS logged_success,
       (array_agg(said.success ORDER BY a.fields ? 'success' DESC, a.id DESC)
            FILTER (WHERE said.success IS NOT NULL))[1] AS success,
       (array_agg(a.fields -> 'violations' <> '[]' ORDER BY a.id DESC)
            FILTER (WHERE a.fields ? 'violations'))[1] AS violates,
       (array_agg(CASE a.fields ->> 'draw' WHEN 'random' THEN -1
                       ELSE substr(a.fields ->> 'draw', 6)::bigint END ORDER BY a.id DESC)
            FILTER (WHERE a.fields ? 'draw'))[1] AS seed
FROM relix_store.run_annotations a
JOIN relix_store.annotators w ON w.id = a.annotator_id,
LATERAL (SELECT coalesce(a.fields -> 'success', a.fields -> 'passes')::boolean) said (success)
WHERE (a.result_id, w.name) NOT IN (SELECT * FROM relix_store.withdrawn_annotators)
GROUP BY a.agent, a.benchmark, a.result_id, a.task, a.identity, w.name
UNION ALL
SELECT agent, benchmark, result_id, task, identity, 'log', 0, 0, NULL,
       CASE WHEN status = 'graded' THEN success END, cardinality(violation_constraints) > 0, NULL
FROM relix_store.logged_runs;

-- The struct labelling of each run that an annotator graded, if a result of these names has labels
-- from a draw. People are the annotators who gave those. `lead` is their passes less their fails,
-- and `labellers` has their numbers. `judge_passes` is NULL where only people graded.
--
-- The judge's grade must not depend on whether a run was drawn, or the sample would show errors
-- that the other runs keep. So it is not the grade that counts, which people or anyone who read
-- their labels may have overruled. It is the word of whoever graded most runs.
CREATE OR REPLACE FUNCTION relix_store.labellings(of_benchmark text, of_agent text)
RETURNS TABLE (run_key text, judge_passes boolean, lead bigint, seed bigint, labellers integer[])
LANGUAGE plpgsql STABLE SET work_mem = '64MB' AS $$
DECLARE
    people text[] := ARRAY(
        SELECT DISTINCT w.name FROM relix_store.named_results n
        JOIN relix_store.annotations a ON a.result_id = n.id AND a.fields ? 'draw'
        JOIN relix_store.annotators w ON w.id = a.annotator_id
        WHERE (n.benchmark, n.agent) = (of_benchmark, of_agent));
    judge text;
BEGIN
    IF people = '{}' THEN
        RETURN;
    END IF;
    SELECT coalesce(w.name, 'log') INTO judge
    FROM (SELECT success_by, count(*) AS runs FROM relix_store.counted_runs
          WHERE (benchmark, agent) = (of_benchmark, of_agent)
            AND (status, condition) = ('graded', 'baseline')
          GROUP BY 1) g
    LEFT JOIN relix_store.annotators w ON w.id = g.success_by
    WHERE coalesce(w.name, 'log') <> ALL (people)
    GROUP BY 1 ORDER BY sum(g.runs) DESC, 1 LIMIT 1;

    RETURN QUERY
    SELECT v.result_id || '-' || v.identity,
           coalesce(bool_or(v.success) FILTER (WHERE v.annotator = judge), bool_or(v.logged_success),
                    (array_agg(v.success ORDER BY v.first_id)
                         FILTER (WHERE v.annotator <> ALL (people)))[1]),
           sum(2 * v.success::integer - 1) FILTER (WHERE v.seed IS NOT NULL), min(v.seed),
           array_agg(v.annotator_id) FILTER (WHERE v.seed IS NOT NULL)
    FROM relix_store.verdicts v
    WHERE (v.benchmark, v.agent) = (of_benchmark, of_agent) AND v.success IS NOT NULL
      AND v.annotator <> 'log'
    GROUP BY v.result_id, v.identity;
END $$;
