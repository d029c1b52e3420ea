-- The votes that count on benchmark $1, of judge $2 if any, without those on excluded tasks.
SELECT first_agent, second_agent, winner, swapped_winner, first_length, second_length, task, vote_id
FROM relix_store.counted_votes
WHERE benchmark = $1 AND ($2::text IS NULL OR judge = $2)
  AND ((SELECT document -> 'benchmark' -> $1::text -> 'exclude_task' FROM relix_store.settings)
       ? task) IS NOT TRUE;
