-- Gives a row if owner $4 now has the claim of judge $1 on the run.
INSERT INTO relix_store.judge_claims AS c (annotator_id, result_id, identity, owner)
VALUES ($1, $2, $3, $4)
ON CONFLICT (annotator_id, result_id, identity) DO UPDATE SET owner = $4
WHERE c.owner = $4 OR pg_try_advisory_xact_lock_shared(hashtext('relix judge'), c.owner)
RETURNING true;
