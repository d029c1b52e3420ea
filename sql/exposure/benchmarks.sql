-- The benchmarks on which agent $1 has log-probabilities: all, or $2.
SELECT benchmark FROM relix_store.counted_logprobs
WHERE agent = $1 AND ($2::text IS NULL OR benchmark = $2) ORDER BY 1;
