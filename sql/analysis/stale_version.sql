SELECT version, section FROM relix_store.stale_results($3)
WHERE benchmark = $1 AND agent = $2;
