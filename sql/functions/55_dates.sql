-- A release date may be a year or a month alone, which stands for its first day.
CREATE OR REPLACE FUNCTION relix_store.date_or_null(written text)
RETURNS date LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN to_date(left(written, 10), 'YYYY-MM-DD');
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;
