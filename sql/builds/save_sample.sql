INSERT INTO relix_store.build_samples (benchmark, agent, name, bytes) VALUES ($1, $2, $3, $4)
ON CONFLICT (benchmark, agent, name) DO UPDATE SET bytes = excluded.bytes;
