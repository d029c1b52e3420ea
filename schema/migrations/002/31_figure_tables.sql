-- Turns the JSON documents of the stored figures into the types of 30_figure_types.sql.

-- A public view must not be dropped, so each is emptied until sql/views/ defines it again.
DO $$
DECLARE
    public_view regclass;
BEGIN
    FOR public_view IN
        SELECT oid FROM pg_class
        WHERE relnamespace = 'relix'::regnamespace AND relname IN (
            'metrics', 'agents', 'benchmarks', 'leaderboard', 'comparisons', 'surely_better',
            'overall', 'overall_metrics', 'trends', 'task_stats', 'slices', 'run_counts',
            'constraint_stats', 'calibration_bins', 'risk_curves', 'snapshots')
    LOOP
        EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s', public_view, (
            SELECT string_agg(format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                                     'COLLATE ' || nullif(attcollation, 0)::regcollation, attname),
                              ', ' ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = public_view));
    END LOOP;
END $$;

DROP VIEW IF EXISTS relix_store.published_documents, relix_store.published_results,
    relix_store.published_boards, relix_store.published_overall, relix_store.newest_boards,
    relix_store.wanted_boards, relix_store.stale_results, relix_store.wanted_samples;
DROP FUNCTION IF EXISTS relix_store.iso_time;

-- Each of these gives a JSON document the members of its type.

CREATE FUNCTION relix_store.old_figures(holder jsonb) RETURNS jsonb LANGUAGE sql
RETURN (SELECT coalesce(jsonb_agg(figure || jsonb_build_object('metric', key)), '[]') FROM (
    SELECT key, value FROM jsonb_each(holder -> 'metrics')
    UNION ALL
    SELECT key, jsonb_build_object('unmeasured', value) FROM jsonb_each(holder -> 'unmeasured')
) listed (key, figure));

CREATE FUNCTION relix_store.old_results(results jsonb, board bigint) RETURNS jsonb LANGUAGE sql
RETURN (SELECT coalesce(jsonb_agg(r || jsonb_build_object(
            'rank', coalesce(nullif(r -> 'rank', 'null'),
                             '{"value": 0, "low": 0, "high": 0, "group": 0, "group_size": 0}')
                    || jsonb_build_object('unranked', r -> 'unranked'),
            'assessment', (SELECT assessment_id FROM relix_store.board_entries e
                           WHERE e.board_id = board AND e.place = listed.place),
            'figures', relix_store.old_figures(r)) ORDER BY place), '[]')
        FROM jsonb_array_elements(results) WITH ORDINALITY listed (r, place));

CREATE FUNCTION relix_store.old_comparisons(document json) RETURNS jsonb LANGUAGE sql
RETURN jsonb_build_object(
    'pairs', (SELECT jsonb_agg(p || jsonb_build_object('differences', relix_store.old_figures(p)))
              FROM jsonb_array_elements(document::jsonb -> 'pairs') p),
    'leads', (SELECT jsonb_agg(jsonb_build_object('agent', key, 'beaten', value))
              FROM json_each(document -> 'surely_better')));

CREATE FUNCTION relix_store.old_breakdown(detail jsonb) RETURNS jsonb LANGUAGE sql
RETURN detail || jsonb_build_object(
    'slices', (SELECT jsonb_agg(s || jsonb_build_object('figures', relix_store.old_figures(s)))
               FROM jsonb_array_elements(detail -> 'slices') s),
    'constraints', (SELECT jsonb_agg(c || (c -> 'by_severity'))
                    FROM jsonb_array_elements(detail -> 'constraints') c),
    'tag_values_left_out', detail #> '{left_out,tag_values}',
    'variants_left_out', detail #> '{left_out,variants}',
    'constraints_left_out', detail #> '{left_out,constraints}',
    'calibration_bins', (SELECT jsonb_agg(coalesce(bin, '{"runs": 0}') ORDER BY tenth)
                         FROM generate_series(0, 9) tenth
                         LEFT JOIN jsonb_array_elements(detail -> 'calibration_bins') bin
                                ON round((bin -> 'from')::numeric * 10) = tenth));

-- A formula_version is that of the program that made the row. A row of another
-- version is stale, so a changed formula needs no migration.
ALTER TABLE relix_store.samples RENAME evidence TO run_overview;
ALTER TABLE relix_store.samples ADD formula_version text NOT NULL DEFAULT '',
    ALTER run_overview TYPE bytea USING '';
ALTER TABLE relix_store.samples ALTER run_overview SET STORAGE EXTERNAL;

ALTER TABLE relix_store.assessments ADD pending_runs bigint NOT NULL DEFAULT 0;

ALTER TABLE relix_store.boards ADD formula_version text NOT NULL DEFAULT '',
    ALTER description TYPE relix_store.benchmark USING jsonb_populate_record(
        NULL::relix_store.benchmark, description || jsonb_build_object(
            'weights', to_jsonb(ROW(1, 1, 1, 1, 1, 1, 1, 1, 1)::relix_store.weights)
                       || (description -> 'weights')));

ALTER TABLE relix_store.snapshots RENAME document TO overall;
ALTER TABLE relix_store.snapshots
    ALTER method TYPE relix_store.method
        USING json_populate_record(NULL::relix_store.method, method),
    ALTER overall TYPE relix_store.overall USING jsonb_populate_record(
        NULL::relix_store.overall, jsonb_build_object(
            'results', relix_store.old_results(overall::jsonb -> 'overall', NULL),
            'trend', overall -> 'trend'));

-- Details are kept for the latest snapshot only; history needs none of them. Being short-lived,
-- they are not worth the time to compress.
CREATE TABLE relix_store.assessment_details (
    assessment_id bigint PRIMARY KEY REFERENCES relix_store.assessments ON DELETE CASCADE,
    unmeasured relix_store.figure[] NOT NULL,
    breakdown relix_store.breakdown NOT NULL,
    task_stats relix_store.task_stats[] NOT NULL,
    run_overview bytea NOT NULL
);
ALTER TABLE relix_store.assessment_details ALTER unmeasured SET STORAGE EXTERNAL,
    ALTER breakdown SET STORAGE EXTERNAL, ALTER task_stats SET STORAGE EXTERNAL,
    ALTER run_overview SET STORAGE EXTERNAL;

INSERT INTO relix_store.assessment_details
SELECT assessment_id,
       ARRAY(SELECT f FROM jsonb_populate_recordset(
           NULL::relix_store.figure, relix_store.old_figures(summary::jsonb - 'metrics')) f),
       jsonb_populate_record(NULL::relix_store.breakdown, relix_store.old_breakdown(detail::jsonb)),
       ARRAY(SELECT t FROM json_populate_recordset(NULL::relix_store.task_stats, task_stats) t), ''
FROM relix_store.assessment_documents;

CREATE TABLE relix_store.board_details (
    board_id bigint PRIMARY KEY REFERENCES relix_store.boards ON DELETE CASCADE,
    results relix_store.result[] NOT NULL, -- in the order of display
    comparisons relix_store.comparisons NOT NULL
);
ALTER TABLE relix_store.board_details ALTER results SET STORAGE EXTERNAL,
    ALTER comparisons SET STORAGE EXTERNAL;

INSERT INTO relix_store.board_details
SELECT board_id,
       ARRAY(SELECT r FROM jsonb_populate_recordset(
           NULL::relix_store.result,
           relix_store.old_results(overview::jsonb -> 'results', board_id)) r),
       jsonb_populate_record(NULL::relix_store.comparisons, relix_store.old_comparisons(comparisons))
FROM relix_store.board_documents;

DROP TABLE relix_store.profiles, relix_store.board_documents, relix_store.assessment_documents;
DROP FUNCTION relix_store.old_breakdown, relix_store.old_comparisons, relix_store.old_results,
    relix_store.old_figures;

-- The replicates from which `overall` is averaged.
CREATE TABLE relix_store.profiles (
    id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    board_id bigint NOT NULL REFERENCES relix_store.board_details ON DELETE CASCADE,
    place integer NOT NULL, -- of the result on the board, from 1
    summary bytea NOT NULL, -- `bytes` without the replicates
    bytes bytea NOT NULL,
    UNIQUE (board_id, place)
);
ALTER TABLE relix_store.profiles ALTER summary SET STORAGE EXTERNAL, ALTER bytes SET STORAGE EXTERNAL;
