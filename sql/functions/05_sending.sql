-- An array of rows as an array of their bytes, which a layout reads just the same. To send the rows
-- themselves, the server would hold a kilobyte for each of their fields until the last was done.
CREATE OR REPLACE FUNCTION relix_store.as_bytes(items anyarray)
RETURNS bytea[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(SELECT record_send(unnest(items)));
END $$;
