-- A time as the program prints it, whatever the session's zone.
CREATE OR REPLACE FUNCTION relix_store.utc(moment timestamptz)
RETURNS text LANGUAGE sql STABLE AS $$
    SELECT to_char(moment AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');
$$;
