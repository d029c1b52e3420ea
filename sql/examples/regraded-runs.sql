-- Which runs changed their outcome when they were graded again?
SELECT counted.benchmark, counted.agent, counted.task, counted.trial,
       other.success AS was, other.source AS was_from,
       counted.success AS is_now, counted.source AS now_from
FROM relix.revisions counted
JOIN relix.revisions other USING (run_key)
WHERE counted.is_current AND counted.revisions > 1 AND other.revisions > 1
  AND other.success IS DISTINCT FROM counted.success
ORDER BY 1, 2, 3, 4, other.revision;
