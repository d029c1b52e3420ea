SELECT to_json(version) FROM relix_store.stale_results WHERE benchmark = $1 AND agent = $2;
