WITH seen AS (
    SELECT DISTINCT ON (run_id) * FROM json_populate_recordset(NULL::relix_store.ungraded_trials, $1)
), replaced AS (
    UPDATE relix_store.ungraded_trials t SET replaced = true FROM seen
    WHERE t.host = $2 AND t.path = seen.path AND t.run_id NOT IN (SELECT run_id FROM seen)
), graded AS (
    DELETE FROM relix_store.ungraded_trials t USING seen
    WHERE t.host = $2 AND t.run_id = seen.run_id AND seen.excluded_run IS NULL
)
INSERT INTO relix_store.ungraded_trials (host, run_id, format, path, excluded_run)
SELECT $2, run_id, format, path, excluded_run FROM seen WHERE excluded_run IS NOT NULL
ON CONFLICT (host, run_id) DO UPDATE SET
    (format, path, excluded_run, replaced) =
        (excluded.format, excluded.path, excluded.excluded_run, false);
