SELECT n.agent, n.benchmark, d.details, sum(a.value::bigint) AS runs_read
FROM jsonb_each($1) b CROSS JOIN LATERAL jsonb_each(b.value) a
JOIN relix_store.named_results n ON (n.logged_benchmark, n.logged_agent) = (b.key, a.key)
JOIN relix_store.result_details d ON (d.benchmark, d.agent) = (n.benchmark, n.agent)
GROUP BY 1, 2, 3
ORDER BY n.benchmark, n.agent;
