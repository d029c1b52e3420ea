SELECT DISTINCT task FROM relix_store.logged_runs WHERE benchmark = $1 AND agent = $2 ORDER BY 1;
