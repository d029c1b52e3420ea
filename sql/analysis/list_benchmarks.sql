SELECT DISTINCT benchmark FROM relix_store.named_results ORDER BY 1;
