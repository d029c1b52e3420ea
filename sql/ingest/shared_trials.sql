SELECT * FROM relix_store.sources_sharing_trials($1);
