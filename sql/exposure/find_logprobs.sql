-- Whether these very log-probabilities count or were retracted, and the retraction, or 0.
SELECT count(*), coalesce(max(s.retraction_id), 0)
FROM relix_store.logprobs l JOIN relix_store.sources s ON s.id = l.source_id
WHERE (l.benchmark, l.agent, l.texts) = ($1, $2, $3::jsonb)
  AND (s.retraction_id IS NOT NULL OR s.id IN (SELECT source_id FROM relix_store.counted_logprobs));
