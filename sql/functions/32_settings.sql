-- Who may replace the stored settings. `wanted` and `renames` are as for store_settings.

-- What the wanted settings would make public, in words: runs of a hidden benchmark or, once there
-- is a site, a logged name that an alias covers or a benchmark's transcripts.
CREATE OR REPLACE FUNCTION relix_store.would_reveal(wanted jsonb, renames jsonb)
RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('the hidden benchmark ''%s''', section.key)
    FROM relix_store.settings, jsonb_each(document -> 'benchmark') section,
    LATERAL (SELECT section.key
             UNION SELECT jsonb_array_elements_text(section.value -> 'alias')) names (logged)
    WHERE (section.value -> 'hidden')::boolean
      AND (wanted -> 'benchmark' -> coalesce(renames -> 'benchmark' ->> logged, logged)
           -> 'hidden')::boolean IS NOT TRUE
    UNION ALL
    SELECT format('the logged name ''%s''', logged)
    FROM relix_store.aliases
    WHERE renames -> kind -> logged IS NULL AND EXISTS (SELECT FROM relix_store.publishes)
    UNION ALL
    SELECT format('the transcripts of ''%s''', section.key)
    FROM relix_store.settings, jsonb_each(wanted -> 'benchmark') section
    WHERE (section.value -> 'publish_transcripts')::boolean
      AND (document -> 'benchmark' -> section.key -> 'publish_transcripts')::boolean IS NOT TRUE
      AND EXISTS (SELECT FROM relix_store.publishes)
    ORDER BY 1 LIMIT 1;
$$;

-- For a command. Where the settings are not stored, the first or the second column says why.
CREATE OR REPLACE FUNCTION relix_store.offer_settings(
    wanted jsonb, renames jsonb, may_reveal boolean,
    OUT governing_config text, OUT revealed text, OUT aliases_differ boolean)
LANGUAGE plpgsql AS $$
BEGIN
    IF wanted = (SELECT document FROM relix_store.settings) THEN
        RETURN;
    END IF;
    -- The first look takes no lock, so that a command which stores nothing holds up no refresh.
    FOR look IN 1 .. 2 LOOP
        SELECT daemon_config INTO governing_config
        FROM relix_store.settings WHERE governed_until > clock_timestamp();
        revealed := CASE WHEN NOT may_reveal THEN relix_store.would_reveal(wanted, renames) END;
        IF governing_config IS NOT NULL OR revealed IS NOT NULL THEN
            aliases_differ := EXISTS (
                SELECT k.key, a.key, a.value FROM jsonb_each(renames) k, jsonb_each_text(k.value) a
                EXCEPT SELECT kind, logged, name FROM relix_store.aliases);
            RETURN;
        END IF;
        PERFORM pg_advisory_xact_lock(hashtext('relix settings'), 0);
    END LOOP;
    PERFORM relix_store.store_settings(wanted, renames);
    UPDATE relix_store.settings SET daemon_config = NULL, governed_until = NULL;
END $$;

-- For a daemon, before each refresh. `wanted` is NULL when its config has no shared section, which
-- clears only what that same file stored. Unless the file was just loaded, another daemon's term is
-- left to run.
CREATE OR REPLACE FUNCTION relix_store.govern_settings(
    wanted jsonb, renames jsonb, config text, just_loaded boolean, term interval)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    held relix_store.settings := (SELECT s FROM relix_store.settings s);
    is_own boolean := coalesce(held.daemon_config = config, false);
    lapsed boolean := coalesce(held.governed_until < clock_timestamp(), true);
BEGIN
    IF wanted IS NULL AND is_own AND just_loaded THEN
        PERFORM relix_store.store_settings('{}', '{}');
        UPDATE relix_store.settings SET daemon_config = NULL, governed_until = NULL;
    ELSIF wanted IS NOT NULL AND (just_loaded OR lapsed) THEN
        PERFORM pg_advisory_xact_lock(hashtext('relix settings'), 0);
        PERFORM relix_store.store_settings(wanted, renames);
        UPDATE relix_store.settings
        SET daemon_config = config, governed_until = clock_timestamp() + term;
    ELSIF is_own AND held.governed_until < clock_timestamp() + term / 2 THEN
        UPDATE relix_store.settings SET governed_until = clock_timestamp() + term
        WHERE daemon_config = config;
    END IF;
END $$;
