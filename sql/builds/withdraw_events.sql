-- Withdraws the events of agent $2 on benchmark $1 that may rest on runs received from $3 on.
UPDATE relix_store.events
SET withdrawn_at = now(), build = NULL, moves = '{}', title = $4, summary = $5
WHERE benchmark = $1 AND agent = $2 AND created_at >= $3 AND kind <> 'retraction'
  AND withdrawn_at IS NULL;
