-- Gives the roles of sql/functions/45_roles.sql their rights, once all the views are there.

CREATE OR REPLACE FUNCTION relix_store.own_roles()
RETURNS SETOF regrole LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT role
    FROM unnest(ARRAY[relix.reader_role(), relix.transcript_role()]) name,
         relix_store.own_role(name) role
    WHERE role IS NOT NULL;
END;

CREATE OR REPLACE PROCEDURE relix_store.create_role(role_name name) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE ROLE %I NOLOGIN ROLE %s', role_name,
                   (SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'relix'));
EXCEPTION WHEN insufficient_privilege OR duplicate_object OR unique_violation THEN
    NULL; -- relix sql then makes do with read-only transactions
END $$;

-- A copy of a database brings along the grants to the original's roles.
CREATE OR REPLACE FUNCTION relix_store.other_readers()
RETURNS SETOF regrole LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT DISTINCT r.oid
    FROM pg_namespace n, aclexplode(n.nspacl) g JOIN pg_roles r ON r.oid = g.grantee
    WHERE n.nspname = 'relix' AND r.rolname ~ '^relix_(reader|viewer)_' AND r.oid <> n.nspowner
      AND r.oid NOT IN (SELECT relix_store.own_roles());
END;

CREATE OR REPLACE PROCEDURE relix_store.grant_reading() LANGUAGE plpgsql AS $$
DECLARE
    reader regrole;
    role_name name;
BEGIN
    SET LOCAL citus.enable_ddl_propagation = off; -- readers never reach a worker as themselves
    FOR reader IN SELECT relix_store.other_readers() LOOP
        EXECUTE format('REVOKE ALL ON SCHEMA relix FROM %1$s;'
                       'REVOKE ALL ON ALL TABLES IN SCHEMA relix FROM %1$s;'
                       'REVOKE ALL ON ALL FUNCTIONS IN SCHEMA relix FROM %1$s', reader);
    END LOOP;
    FOREACH role_name IN ARRAY ARRAY[relix.reader_role(), relix.transcript_role()] LOOP
        IF relix_store.own_role(role_name) IS NULL THEN
            CALL relix_store.create_role(role_name);
        END IF;
    END LOOP;
    FOR reader IN SELECT relix_store.own_roles() LOOP
        EXECUTE format('GRANT USAGE ON SCHEMA relix TO %1$s;'
                       'GRANT SELECT ON ALL TABLES IN SCHEMA relix TO %1$s;'
                       'GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA relix TO %1$s', reader);
    END LOOP;
END $$;

-- Mends what a restore or a copy left undone. Returns the role for a session, if this one can take
-- it on: the reader, or for one that wants transcripts where there are some, their role.
-- It may log in on the private cluster alone, whose socket only its owner can reach.
CREATE OR REPLACE FUNCTION relix_store.prepare_reader(may_log_in boolean, with_transcripts boolean)
RETURNS name LANGUAGE plpgsql AS $$
DECLARE
    chosen regrole;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('relix reader'), 0);
    IF NOT current_setting('transaction_read_only')::boolean
       AND (relix_store.own_role(relix.reader_role()) IS NULL
            OR EXISTS (SELECT FROM relix_store.own_roles() role
                       WHERE NOT has_schema_privilege(role, 'relix', 'USAGE'))
            OR EXISTS (SELECT FROM relix_store.other_readers())) THEN
        CALL relix_store.grant_reading();
    END IF;
    chosen := coalesce(
        CASE WHEN with_transcripts AND relix_store.has_transcripts()
             THEN relix_store.own_role(relix.transcript_role()) END,
        relix_store.own_role(relix.reader_role()));
    IF may_log_in AND (SELECT NOT rolcanlogin FROM pg_roles WHERE oid = chosen) THEN
        EXECUTE format('ALTER ROLE %s LOGIN', chosen);
    END IF;
    RETURN (SELECT rolname FROM pg_roles
            WHERE oid = chosen AND pg_has_role(session_user, chosen, 'MEMBER')
              AND has_schema_privilege(chosen, 'relix', 'USAGE'));
END $$;

CALL relix_store.grant_reading();
