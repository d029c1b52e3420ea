-- Roles belong to the whole server, so each database has a reader of its own, named after it.
CREATE OR REPLACE FUNCTION relix.reader_role()
RETURNS name LANGUAGE sql STABLE
RETURN 'relix_reader_' || CASE
    WHEN current_database() ~ '^[a-z0-9_]{1,49}$' THEN current_database()::text
    ELSE left(regexp_replace(lower(current_database()), '[^a-z0-9_]', '_', 'g'), 33) || '_'
         || left(encode(sha256(convert_to(current_database(), 'UTF8')), 'hex'), 16) END;

COMMENT ON FUNCTION relix.reader_role() IS 'The name of the read-only role of this database.';

CREATE OR REPLACE FUNCTION relix.transcript_role()
RETURNS name LANGUAGE sql STABLE
RETURN overlay(relix.reader_role() PLACING 'relix_viewer_' FROM 1);

COMMENT ON FUNCTION relix.transcript_role() IS
    'The name of the read-only role of this database that may also read transcripts.';

-- A role counts as this database's only if the schema's owner is a member of it. One that another
-- owner's database of the same name left behind may still have that owner's readers in it.
CREATE OR REPLACE FUNCTION relix_store.own_role(role_name name)
RETURNS regrole LANGUAGE sql STABLE
RETURN (SELECT r.oid
        FROM pg_roles r
        JOIN pg_auth_members m ON m.roleid = r.oid
        JOIN pg_namespace n ON n.nspowner = m.member AND n.nspname = 'relix'
        WHERE r.rolname = role_name
        LIMIT 1);

-- Raises an error that names the role, where a missing grant would only say "permission denied".
CREATE OR REPLACE FUNCTION relix_store.check_transcript_role(viewer regrole)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF pg_has_role(viewer, 'USAGE')
       OR pg_has_role((SELECT nspowner FROM pg_namespace WHERE nspname = 'relix'), 'USAGE') THEN
        RETURN true;
    END IF;
    RAISE insufficient_privilege USING
        MESSAGE = format('permission denied: transcripts are for members of the role %s',
                         relix.transcript_role()),
        HINT = 'See ACCESS in relix-sql(7).';
END $$;
