-- Roles belong to the whole server, so each database has a reader of its own, named after it.
CREATE OR REPLACE FUNCTION relix.reader_role()
RETURNS name LANGUAGE sql STABLE
RETURN 'relix_reader_' || CASE
    WHEN current_database() ~ '^[a-z0-9_]{1,49}$' THEN current_database()::text
    ELSE left(regexp_replace(lower(current_database()), '[^a-z0-9_]', '_', 'g'), 33) || '_'
         || left(encode(sha256(convert_to(current_database(), 'UTF8')), 'hex'), 16) END;

COMMENT ON FUNCTION relix.reader_role() IS 'The name of the read-only role of this database.';

-- A role counts as this database's only if the schema's owner is a member of it. One that another
-- owner's database of the same name left behind may still have that owner's readers in it.
CREATE OR REPLACE FUNCTION relix_store.own_reader()
RETURNS regrole LANGUAGE sql STABLE
RETURN (SELECT r.oid
        FROM pg_roles r
        JOIN pg_auth_members m ON m.roleid = r.oid
        JOIN pg_namespace n ON n.nspowner = m.member AND n.nspname = 'relix'
        WHERE r.rolname = relix.reader_role()
        LIMIT 1);

CREATE OR REPLACE PROCEDURE relix_store.create_reader() LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE ROLE %I NOLOGIN ROLE %s', relix.reader_role(),
                   (SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'relix'));
EXCEPTION WHEN insufficient_privilege OR duplicate_object OR unique_violation THEN
    NULL; -- relix sql then makes do with read-only transactions
END $$;

-- A copy of a database brings along the grants to the original's reader.
CREATE OR REPLACE FUNCTION relix_store.other_readers()
RETURNS SETOF regrole LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT DISTINCT r.oid
    FROM pg_namespace n, aclexplode(n.nspacl) g JOIN pg_roles r ON r.oid = g.grantee
    WHERE n.nspname = 'relix' AND r.rolname LIKE 'relix\_reader\_%' AND r.oid <> n.nspowner
      AND r.oid IS DISTINCT FROM relix_store.own_reader();
END;

CREATE OR REPLACE PROCEDURE relix_store.grant_reading() LANGUAGE plpgsql AS $$
DECLARE
    reader regrole;
BEGIN
    FOR reader IN SELECT relix_store.other_readers() LOOP
        EXECUTE format('REVOKE ALL ON SCHEMA relix FROM %1$s;'
                       'REVOKE ALL ON ALL TABLES IN SCHEMA relix FROM %1$s;'
                       'REVOKE ALL ON ALL FUNCTIONS IN SCHEMA relix FROM %1$s', reader);
    END LOOP;
    IF relix_store.own_reader() IS NULL THEN
        CALL relix_store.create_reader();
    END IF;
    reader := relix_store.own_reader();
    IF reader IS NOT NULL THEN
        EXECUTE format('GRANT USAGE ON SCHEMA relix TO %1$s;'
                       'GRANT SELECT ON ALL TABLES IN SCHEMA relix TO %1$s;'
                       'GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA relix TO %1$s', reader);
    END IF;
END $$;

-- Mends what a restore or a copy left undone. Returns the role, if this session can take it on.
-- It may log in on the private cluster alone, whose socket only its owner can reach.
CREATE OR REPLACE FUNCTION relix_store.prepare_reader(may_log_in boolean)
RETURNS name LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('relix reader'), 0);
    IF NOT current_setting('transaction_read_only')::boolean
       AND (has_schema_privilege(relix_store.own_reader(), 'relix', 'USAGE') IS NOT TRUE
            OR EXISTS (SELECT FROM relix_store.other_readers())) THEN
        CALL relix_store.grant_reading();
    END IF;
    IF may_log_in AND (SELECT NOT rolcanlogin FROM pg_roles WHERE oid = relix_store.own_reader()) THEN
        EXECUTE format('ALTER ROLE %s LOGIN', relix_store.own_reader());
    END IF;
    RETURN CASE WHEN pg_has_role(session_user, relix_store.own_reader(), 'MEMBER')
                 AND has_schema_privilege(relix_store.own_reader(), 'relix', 'USAGE')
                THEN relix.reader_role() END;
END $$;

CALL relix_store.grant_reading();
