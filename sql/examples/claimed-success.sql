-- In which failing runs does the agent say that it has succeeded?
SELECT agent, benchmark, task, run_key, min(position) AS position
FROM relix.transcript_texts said
JOIN relix.runs USING (agent, benchmark, task, run_key)
WHERE NOT success AND role = 'assistant' AND part = 'content'
  AND text ~* '\m(successfully|all tests pass|is (now )?(done|complete|fixed))\M'
GROUP BY agent, benchmark, task, run_key
ORDER BY benchmark, agent, task, run_key;
