-- Of the rows $1 that were just added: how many give a grade or confidence that another's outranks,
-- and how many are of an annotator that is withdrawn. Labels from a draw are not meant to overrule.
WITH given AS (
    SELECT a.*, w.name FROM jsonb_populate_recordset(NULL::relix_store.annotations, $1) a
    JOIN relix_store.annotators w ON w.id = a.annotator_id
), withdrawn AS MATERIALIZED (
    SELECT result_id, relix_store.withdrawn_from(result_id) AS names
    FROM (SELECT DISTINCT result_id FROM given) results
)
SELECT count(*) FILTER (WHERE g.name <> ALL (x.names) AND g.fields ?| '{success,confidence}'
                            AND NOT g.fields ? 'draw' AND (
           SELECT (g.fields -> 'success')::boolean <> r.success
                      AND r.success_by IS DISTINCT FROM g.annotator_id
                  OR (g.fields -> 'confidence')::float8 <> r.confidence
                      AND r.confidence_by IS DISTINCT FROM g.annotator_id
           FROM relix_store.counted_runs_of(g.result_id, g.task) r
           WHERE r.identity = g.identity AND r.status <> 'excluded')),
       count(*) FILTER (WHERE g.name = ANY (x.names))
FROM given g JOIN withdrawn x USING (result_id);
