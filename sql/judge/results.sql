-- The results of agent $2 on benchmark $3 (NULL is any), and how they stand to the judge $1.
SELECT n.id, n.agent, n.benchmark, d.details ->> 'model', r.arrivals,
       $1 = ANY (relix_store.graders_of(n.id)), $1 = ANY (relix_store.withdrawn_from(n.id))
FROM relix_store.named_results n
JOIN relix_store.results r USING (id)
JOIN relix_store.result_details d ON (d.agent, d.benchmark) = (n.agent, n.benchmark)
WHERE ($2::text IS NULL OR n.agent = $2) AND ($3::text IS NULL OR n.benchmark = $3)
ORDER BY n.benchmark, n.agent, n.id;
