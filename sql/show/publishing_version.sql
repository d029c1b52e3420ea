-- Changes whenever the published runs of benchmark $1 may have, or with NULL those of any; no row
-- when none are published. Transcripts come and go without changing a figure, and a purge can take
-- one from a result that it does not mark as changed.
WITH publishing AS (
    SELECT section.key AS benchmark, section.value
    FROM relix_store.settings, jsonb_each(document -> 'benchmark') section
    WHERE (section.value -> 'publish_transcripts')::boolean AND section.key = coalesce($1, section.key)
)
SELECT jsonb_build_array(
    jsonb_object_agg(benchmark, value),
    (SELECT sum(changes) FROM relix_store.named_results JOIN publishing USING (benchmark)),
    (SELECT count(purged_at) FROM relix_store.retractions))
FROM publishing HAVING count(*) > 0;
