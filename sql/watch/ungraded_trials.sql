SELECT json_agg(t) FROM relix_store.ungraded_trials t WHERE host = $1;
