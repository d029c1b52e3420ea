-- The comments of the schema relix as mdoc, which wants each sentence on a line of its own.
WITH views AS (
    SELECT oid, relname FROM pg_class WHERE relnamespace = 'relix'::regnamespace AND relkind = 'v'
), parts (section, name, place, markup, prose) AS (
    VALUES (1, '', 0, '.Sh THE VIEWS', NULL), (2, '', 0, '.Sh THE FUNCTIONS', NULL)
    UNION ALL
    SELECT 1, relname, -1, '.Ss relix.' || relname, obj_description(oid, 'pg_class') FROM views
    UNION ALL
    SELECT 1, relname, 0, '.Bl -tag -width Ds', NULL FROM views
    UNION ALL
    SELECT 1, relname, attnum, format('.It Sy %s Pq %s', attname, format_type(atttypid, NULL)),
           col_description(oid, attnum)
    FROM views JOIN pg_attribute ON attrelid = oid
    UNION ALL
    SELECT 1, relname, 9999, '.El', NULL FROM views
    UNION ALL
    SELECT 2, proname, 0, format('.Ss relix.%s(%s)', proname, pg_get_function_arguments(oid)),
           obj_description(oid, 'pg_proc') || ' Returns '
               || regexp_replace(pg_get_function_result(oid), '^TABLE\((.*)\)$', 'rows of \1') || '.'
    FROM pg_proc WHERE pronamespace = 'relix'::regnamespace
)
SELECT concat_ws(E'\n', markup, (
           SELECT string_agg(line[1], E'\n')
           FROM regexp_matches(replace(prose, '. ', E'.\n'), '(\S.{0,76})(?: |$)', 'gn') line))
FROM parts
ORDER BY section, name COLLATE "C", place;
