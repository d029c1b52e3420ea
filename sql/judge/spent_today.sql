-- What the judge $1 has cost in the last 24 hours.
SELECT coalesce(sum(cost_usd), 0) FROM relix_store.annotations
WHERE cost_usd IS NOT NULL AND made_at > now() - interval '1 day'
  AND annotator_id IN (SELECT id FROM relix_store.annotators WHERE name = $1);
