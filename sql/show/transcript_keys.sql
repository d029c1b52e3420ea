-- The keys of the runs of benchmark $1, agent $2 and the tasks $3 whose transcripts are stored.
SELECT result_id || '-' || identity FROM relix_store.transcribed_runs
WHERE benchmark = $1 AND agent = $2 AND task = ANY (ARRAY(SELECT json_array_elements_text($3)));
