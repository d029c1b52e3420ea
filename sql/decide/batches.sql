SELECT json_agg(batch ORDER BY batch)
FROM (SELECT DISTINCT batch FROM relix_store.counted_runs
      WHERE benchmark = $1 AND batch IS NOT NULL) batches
