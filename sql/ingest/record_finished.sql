WITH forgotten AS (
    DELETE FROM relix_store.finished_ingests WHERE paths IN (
        SELECT paths FROM relix_store.finished_ingests
        WHERE finished_at < now() - interval '30 days' AND paths <> $1 FOR UPDATE SKIP LOCKED))
INSERT INTO relix_store.finished_ingests (paths, inputs, siblings, retractions, revisions, receipt)
VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (paths) DO UPDATE SET
    (inputs, siblings, retractions, revisions, receipt, finished_at) =
    (excluded.inputs, excluded.siblings, excluded.retractions, excluded.revisions,
     excluded.receipt, now());
