-- Storing annotations, and deciding whose word stands.
--
-- A writer holds the advisory lock 'relix annotators' shared, and one for each of its results. It
-- locks the results' rows last, so that an ingest hardly waits for it. Whatever changes who counts,
-- as a retraction or the setting `graders` does, holds 'relix annotators' alone.

CREATE OR REPLACE FUNCTION relix_store.annotator_id(name text, version text, method text)
RETURNS integer LANGUAGE sql AS $$
    INSERT INTO relix_store.annotators (name, version, method)
    SELECT $1, $2, $3
    WHERE NOT EXISTS (SELECT FROM relix_store.annotators w
                      WHERE (w.name, w.version) = ($1, $2) AND w.method IS NOT DISTINCT FROM $3)
    ON CONFLICT DO NOTHING;
    SELECT id FROM relix_store.annotators w
    WHERE (w.name, w.version) = ($1, $2) AND w.method IS NOT DISTINCT FROM $3;
$$;

-- The benchmark's `graders`, in order.
CREATE OR REPLACE FUNCTION relix_store.graders_of(result integer)
RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(
        SELECT btrim(listed.name)
        FROM relix_store.named_results n, relix_store.settings s,
             jsonb_array_elements_text(s.document -> 'benchmark' -> n.benchmark -> 'graders')
                 WITH ORDINALITY line (text, place),
             string_to_table(line.text, ',') WITH ORDINALITY listed (name, place)
        WHERE n.id = result
        ORDER BY line.place, listed.place);
$$;

CREATE OR REPLACE VIEW relix_store.withdrawn_annotators AS
SELECT n.id AS result_id, x.annotator COLLATE "C" AS name
FROM relix_store.standing_retractions x
JOIN relix_store.named_results n
  ON (x.agent IS NULL OR x.agent IN (n.agent, n.logged_agent))
 AND (x.benchmark IS NULL OR x.benchmark IN (n.benchmark, n.logged_benchmark))
WHERE x.annotator IS NOT NULL;

CREATE OR REPLACE FUNCTION relix_store.withdrawn_from(result integer)
RETURNS text[] LANGUAGE sql STABLE AS $$
    SELECT ARRAY(SELECT name FROM relix_store.withdrawn_annotators WHERE result_id = result);
$$;

-- Fills annotated_values for these runs of a result. Each annotator's latest word on a field is
-- its word. Between annotators, `graders` decides, and then who spoke first.
CREATE OR REPLACE FUNCTION relix_store.combine_annotations(
    result integer, tasks text[], identities uuid[])
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_memoize = off SET work_mem = '64MB' AS $$
DECLARE
    listed text[] := relix_store.graders_of(result);
    withdrawn text[] := relix_store.withdrawn_from(result);
BEGIN
    INSERT INTO relix_store.annotated_results VALUES (result, listed)
    ON CONFLICT (result_id) DO UPDATE SET graders = listed WHERE annotated_results.graders <> listed;

    DELETE FROM relix_store.annotated_values WHERE ctid = ANY (ARRAY(
        SELECT v.ctid FROM unnest(tasks, identities) k (task, identity), LATERAL (
            SELECT ctid FROM relix_store.annotated_values
            WHERE result_id = result AND task = k.task AND identity = k.identity OFFSET 0) v));

    WITH said AS (
        SELECT a.*, w.name, f.value, f.key = 'passes' AS is_implied,
               CASE f.key WHEN 'passes' THEN 'success' ELSE f.key END COLLATE "C" AS field
        FROM (SELECT DISTINCT * FROM unnest(tasks, identities)) k (task, identity), LATERAL (
            SELECT id, task, identity, annotator_id, fields FROM relix_store.annotations
            WHERE result_id = result AND task = k.task AND identity = k.identity OFFSET 0) a
        JOIN relix_store.annotators w ON w.id = a.annotator_id, jsonb_each(a.fields) f
        WHERE w.name <> ALL (withdrawn) AND f.key NOT IN ('note', 'outside_confidence', 'draw')
    ), latest AS (
        SELECT DISTINCT ON (identity, field, name) task, identity, field, name, value, annotator_id,
               array_position(listed, name) AS place,
               min(id) OVER (PARTITION BY identity, field, name) AS first_id
        FROM said
        ORDER BY identity, field, name, is_implied, id DESC
    ), standing AS (
        SELECT *, row_number() OVER (PARTITION BY identity, field ORDER BY place, first_id) AS rank
        FROM latest
    ), runs AS (
        SELECT identity, task,
               jsonb_object_agg(field, value) FILTER (WHERE is_single) AS value,
               jsonb_object_agg(field, annotator_id) FILTER (WHERE is_single) AS giver,
               array_agg(field) FILTER (
                   WHERE place < coalesce(array_position(listed, 'log'), place + 1)) AS overruling,
               jsonb_agg(jsonb_build_array(name, value))
                   FILTER (WHERE field = 'violations' AND value <> '[]') AS violations,
               array_agg(annotator_id) FILTER (WHERE field = 'violations') AS violations_by,
               jsonb_object_agg(substr(field, 6), value) FILTER (WHERE is_tag) AS tags,
               array_agg(annotator_id) FILTER (WHERE is_tag) AS tags_by
        FROM standing, LATERAL (SELECT starts_with(field, 'tags.')) t (is_tag),
             LATERAL (SELECT NOT is_tag AND field <> 'violations') s (is_single)
        WHERE rank = 1 OR field = 'violations'
        GROUP BY identity, task
    )
    INSERT INTO relix_store.annotated_values
    SELECT result, identity, task,
           (value -> 'success')::boolean, (giver -> 'success')::integer,
           (value -> 'score')::float8, (giver -> 'score')::integer,
           (value -> 'confidence')::float8, (giver -> 'confidence')::integer,
           (value -> 'abstained')::boolean, (giver -> 'abstained')::integer,
           (value -> 'rubric')::json, overruling,
           CASE WHEN violations IS NOT NULL THEN (
               SELECT jsonb_agg(finding || jsonb_build_object('annotator', list -> 0))
               FROM jsonb_array_elements(violations) list, jsonb_array_elements(list -> 1) finding) END,
           violations_by, tags,
           CASE WHEN tags IS NOT NULL THEN ARRAY(SELECT DISTINCT unnest(tags_by)) END
    FROM runs;
END $$;

-- The same for all its runs, after a change in who counts.
CREATE OR REPLACE FUNCTION relix_store.recombine_annotations(result integer)
RETURNS void LANGUAGE sql AS $$
    UPDATE relix_store.results SET changes = changes + 1 WHERE id = result;
    DELETE FROM relix_store.annotated_values WHERE result_id = result;
    SELECT relix_store.combine_annotations(result, array_agg(task), array_agg(identity))
    FROM relix_store.annotations WHERE result_id = result;
$$;

-- Call it after the settings or the aliases changed.
CREATE OR REPLACE FUNCTION relix_store.apply_graders()
RETURNS void LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(hashtext('relix annotators'), 0);
    SELECT relix_store.recombine_annotations(result_id) FROM (
        SELECT result_id FROM relix_store.annotated_results
        WHERE graders <> relix_store.graders_of(result_id) ORDER BY 1) changed;
$$;

-- Deletes what was said about the purged runs of these results.
CREATE OR REPLACE FUNCTION relix_store.forget_annotations(result_ids integer[])
RETURNS void LANGUAGE sql AS $$
    DELETE FROM relix_store.annotations a
    WHERE result_id = ANY (result_ids) AND NOT EXISTS (
        SELECT FROM relix_store.versions_of(a.result_id, a.task, a.identity));
    DELETE FROM relix_store.annotated_values v
    WHERE result_id = ANY (result_ids) AND NOT EXISTS (
        SELECT FROM relix_store.annotations a
        WHERE (a.result_id, a.task, a.identity) = (v.result_id, v.task, v.identity));
$$;

-- Appends rows of relix_store.annotations, given as JSON, and returns how many. It leaves out a
-- row whose every field repeats its annotator's latest word, unless that is a judge's.
CREATE OR REPLACE FUNCTION relix_store.add_annotations(given jsonb)
RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET enable_memoize = off
SET work_mem = '64MB' AS $$
DECLARE
    touched integer[] := ARRAY(
        SELECT DISTINCT (j -> 'result_id')::integer FROM jsonb_array_elements(given) j ORDER BY 1);
    purges bigint := count(*) FROM relix_store.retractions WHERE purged_at IS NOT NULL;
    added record;
    changed integer[] := '{}';
    total bigint := 0;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtext('relix annotators'), 0);
    PERFORM pg_advisory_xact_lock(hashtext('relix annotations'), id) FROM unnest(touched) id;
    FOR added IN
        WITH new AS (
            SELECT * FROM jsonb_populate_recordset(NULL::relix_store.annotations, given)
                WITH ORDINALITY
        ), plain AS (
            SELECT new.*, w.name FROM new JOIN relix_store.annotators w ON w.id = new.annotator_id
            WHERE new.run_arrival IS NULL
        ), said AS (
            SELECT result_id, identity, name, fields, NULL AS id, ordinality FROM plain
            UNION ALL
            SELECT k.result_id, k.identity, k.name, a.fields, a.id, NULL
            FROM (SELECT DISTINCT result_id, task, identity, name FROM plain) k, LATERAL (
                SELECT a.id, a.fields FROM relix_store.annotations a
                JOIN relix_store.annotators w ON w.id = a.annotator_id AND w.name = k.name
                WHERE (a.result_id, a.task, a.identity) = (k.result_id, k.task, k.identity)
                OFFSET 0) a
        ), news AS (
            SELECT ordinality, f.value IS DISTINCT FROM lag(f.value) OVER (
                       PARTITION BY result_id, identity, name, f.key ORDER BY id, ordinality) AS differs
            FROM said, jsonb_each(fields) f
        ), inserted AS (
            INSERT INTO relix_store.annotations (
                result_id, annotator_id, identity, task, fields, source, line, sender, run_arrival,
                saw_transcript, unjudged, input_tokens, output_tokens, cost_usd)
            SELECT result_id, annotator_id, identity, task, fields, source, line, sender, run_arrival,
                   saw_transcript, unjudged, input_tokens, output_tokens, cost_usd
            FROM new
            WHERE (run_arrival IS NOT NULL OR ordinality IN (SELECT ordinality FROM news WHERE differs))
              AND EXISTS (
                  SELECT FROM relix_store.versions_of(new.result_id, new.task, new.identity) OFFSET 0)
            ORDER BY ordinality
            RETURNING result_id, task, identity
        )
        SELECT result_id, array_agg(task) AS tasks, array_agg(identity) AS identities
        FROM inserted GROUP BY 1 ORDER BY 1
    LOOP
        PERFORM relix_store.combine_annotations(added.result_id, added.tasks, added.identities);
        changed := changed || added.result_id;
        total := total + cardinality(added.tasks);
    END LOOP;

    PERFORM relix_store.lock_results(changed);
    UPDATE relix_store.results SET changes = changes + 1 WHERE id = ANY (changed);
    IF purges <> (SELECT count(*) FROM relix_store.retractions WHERE purged_at IS NOT NULL) THEN
        PERFORM relix_store.forget_annotations(changed);
    END IF;
    RETURN total;
END $$;
