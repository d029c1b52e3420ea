-- Kept: the last 20 snapshots, and the last of each hour for 2 days, of each day for 90 days and
-- of each week for ever.
DELETE FROM relix_store.snapshots
WHERE id = ANY (ARRAY(
    SELECT id FROM (
        SELECT id, row_number() OVER (ORDER BY id DESC) AS age,
               row_number() OVER (PARTITION BY date_trunc(unit, created_at, 'UTC'), unit
                                  ORDER BY id DESC) AS age_in_period
        FROM relix_store.snapshots, LATERAL (
            SELECT CASE WHEN created_at > now() - interval '2 days' THEN 'hour'
                        WHEN created_at > now() - interval '90 days' THEN 'day'
                        ELSE 'week' END AS unit) period) aged
    WHERE age > 20 AND age_in_period > 1));

-- A board newer than the latest snapshot keeps its details, as does the one that another
-- process may be building on: a benchmark's newest, unless it has no runs left and is unclaimed.
DELETE FROM relix_store.board_details d USING relix_store.boards b
WHERE b.id = d.board_id
  AND b.id NOT IN (SELECT board_id FROM relix_store.snapshot_boards
                   WHERE snapshot_id = (SELECT max(id) FROM relix_store.snapshots))
  AND CASE WHEN b.id < (SELECT max(id) FROM relix_store.boards WHERE benchmark = b.benchmark)
           THEN true
           WHEN b.id IN (SELECT id FROM relix_store.newest_boards) THEN false
           ELSE pg_try_advisory_xact_lock(relix_store.claim_key(b.benchmark, NULL)) END;

DELETE FROM relix_store.boards b
WHERE NOT EXISTS (SELECT FROM relix_store.snapshot_boards WHERE board_id = b.id)
  AND NOT EXISTS (SELECT FROM relix_store.board_details WHERE board_id = b.id);

DELETE FROM relix_store.assessment_details a
WHERE NOT EXISTS (
    SELECT FROM relix_store.board_details d JOIN relix_store.board_entries e USING (board_id)
    WHERE e.assessment_id = a.assessment_id);

DELETE FROM relix_store.assessments a
WHERE NOT EXISTS (SELECT FROM relix_store.board_entries WHERE assessment_id = a.id);
