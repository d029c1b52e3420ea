-- An empty sample ($5) leaves the stored one as it is.
INSERT INTO relix_store.builds AS b (benchmark, agent, place, name, build, sample)
VALUES ($1, $2, $3, ($4::relix_store.build).name, $4, $5)
ON CONFLICT (benchmark, agent, name) DO UPDATE
SET place = excluded.place, build = excluded.build,
    sample = CASE WHEN excluded.sample = '' THEN b.sample ELSE excluded.sample END;
