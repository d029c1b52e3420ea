INSERT INTO relix_store.builds (benchmark, agent, place, name, build)
VALUES ($1, $2, $3, ($4::relix_store.build).name, $4)
ON CONFLICT (benchmark, agent, name) DO UPDATE SET place = excluded.place, build = excluded.build;
