-- The keys of the runs of benchmark $1, agent $2 and the tasks $3 whose transcripts are stored.
SELECT result_id || '-' || identity FROM relix_store.logged_runs r
WHERE benchmark = $1 AND agent = $2 AND task = ANY (ARRAY(SELECT json_array_elements_text($3)))
  AND EXISTS (SELECT FROM relix_store.transcript_of(r.result_id, r.arrival) OFFSET 0);
