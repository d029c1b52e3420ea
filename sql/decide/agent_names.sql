SELECT DISTINCT agent FROM relix_store.named_results ORDER BY agent
