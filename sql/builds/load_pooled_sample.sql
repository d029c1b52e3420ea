SELECT bytes FROM relix_store.samples
WHERE benchmark = $1 AND agent = $2 AND version = $3 AND formula_version = $4;
