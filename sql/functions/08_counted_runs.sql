-- The runs that metrics are made of.
CREATE OR REPLACE VIEW relix_store.counted_runs AS
SELECT * FROM relix_store.logged_runs;
