-- Which runs mention a phrase, and did they pass?
-- `relix show` prints a run by its key.
SELECT agent, benchmark, task, success, run_key, position, part, excerpt
FROM relix.search_transcripts('does not add up') hit
JOIN relix.runs USING (agent, benchmark, task, run_key)
ORDER BY benchmark, agent, task, run_key, position;
