-- The lock behind one piece of a refresh: a result's sample, a benchmark's board (no agent) or the
-- snapshot (neither).
CREATE OR REPLACE FUNCTION relix_store.claim_key(benchmark text, agent text)
RETURNS bigint LANGUAGE sql IMMUTABLE AS $$
    SELECT hashtextextended(ARRAY['relix', benchmark, agent]::text, 0);
$$;

CREATE OR REPLACE FUNCTION relix_store.claim(benchmark text, agent text, wait boolean)
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    -- The aliases must not change between reading a result's version and reading its runs.
    PERFORM pg_advisory_xact_lock_shared(hashtext('relix settings'), 0);
    IF NOT wait THEN
        RETURN pg_try_advisory_xact_lock(relix_store.claim_key(benchmark, agent));
    END IF;
    PERFORM pg_advisory_xact_lock(relix_store.claim_key(benchmark, agent));
    RETURN true;
END $$;

-- renames is {"agent": {ALIAS: NAME}, "benchmark": {ALIAS: NAME}}.
CREATE OR REPLACE FUNCTION relix_store.store_settings(wanted jsonb, renames jsonb)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF wanted = (SELECT document FROM relix_store.settings) THEN
        RETURN;
    END IF;
    PERFORM pg_advisory_xact_lock(hashtext('relix settings'), 0);
    UPDATE relix_store.settings SET document = wanted;
    DELETE FROM relix_store.aliases;
    INSERT INTO relix_store.aliases (kind, logged, name)
    SELECT k.key, a.key, a.value FROM jsonb_each(renames) k, jsonb_each_text(k.value) a;
    PERFORM relix_store.apply_graders();
END $$;
