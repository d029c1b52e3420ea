DELETE FROM relix_store.ungraded_trials WHERE host = $1 AND run_id = $2;
