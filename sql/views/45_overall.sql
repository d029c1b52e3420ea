-- Figures across benchmarks and across release dates.

CREATE OR REPLACE VIEW relix_store.published_overall AS
SELECT s.id AS snapshot, o.*
FROM relix_store.snapshots s,
ROWS FROM (json_to_recordset(s.document -> 'overall') AS (
    agent text, benchmarks text[], rank jsonb, unranked text, tasks integer, partial boolean,
    components text[], adjustments text[], metrics jsonb, unmeasured jsonb)) WITH ORDINALITY o
WHERE s.id = (SELECT max(id) FROM relix_store.snapshots);

CREATE OR REPLACE VIEW relix.overall AS
SELECT agent, (rank ->> 'value')::integer AS rank,
       (rank ->> 'low')::integer AS rank_low, (rank ->> 'high')::integer AS rank_high,
       (rank ->> 'group')::integer AS rank_group,
       (rank ->> 'group_size')::integer AS rank_group_size,
       (metrics #>> '{reliability,value}')::float8 AS reliability,
       (metrics #>> '{reliability,low}')::float8 AS reliability_low,
       (metrics #>> '{reliability,high}')::float8 AS reliability_high,
       (metrics #>> '{accuracy,value}')::float8 AS accuracy,
       benchmarks, tasks, partial, components, unranked, adjustments,
       ordinality::integer AS place, snapshot
FROM relix_store.published_overall
ORDER BY place;

CALL relix_store.describe('relix.overall',
    'One row for each agent, averaged over its benchmarks that are not hidden.',
    'reliability', 'The reliability index; NULL when unmeasured.',
    'reliability_low', 'The lower end of its 95% interval.',
    'reliability_high', 'The upper end of its 95% interval.',
    'accuracy', 'The mean accuracy.',
    'benchmarks', 'The benchmarks in the average.',
    'components', 'The metrics that entered reliability on every one of them.',
    'place', 'The order of display, from 1.');

CREATE OR REPLACE VIEW relix.overall_metrics AS
SELECT o.agent, m.key AS metric, e.*, o.unmeasured ->> m.key AS unmeasured, o.snapshot
FROM relix_store.published_overall o,
jsonb_each(o.metrics || o.unmeasured) m,
jsonb_to_record(o.metrics -> m.key)
    e (value float8, low float8, high float8, se float8, tasks integer);

CALL relix_store.describe('relix.overall_metrics',
    'One row for each averaged metric of each agent in overall.');

CREATE OR REPLACE VIEW relix.trends AS
SELECT t.benchmark, listed.slope, e.*,
       CASE WHEN jsonb_typeof(t.trend -> 'agents') = 'array'
            THEN ARRAY(SELECT jsonb_array_elements_text(t.trend -> 'agents')) END AS agents,
       t.trend ->> 'unmeasured' AS unmeasured, t.snapshot
FROM (
    SELECT benchmark, description -> 'trend', snapshot FROM relix_store.published_boards
    UNION ALL
    SELECT NULL, (document -> 'trend')::jsonb, id FROM relix_store.snapshots
    WHERE id = (SELECT max(id) FROM relix_store.snapshots)) t (benchmark, trend, snapshot),
unnest(ARRAY['accuracy', 'reliability', 'gap']) listed (slope),
jsonb_to_record(nullif(t.trend -> listed.slope, 'null'))
    e (value float8, low float8, high float8, se float8);

CALL relix_store.describe('relix.trends',
    'How accuracy and reliability move with release date, with one row for each slope.',
    'benchmark', 'The benchmark; NULL for overall.',
    'slope', 'One of accuracy, reliability and gap, which is the first minus the second.',
    'value', 'The change per year; NULL when unmeasured.',
    'agents', 'The comparable agents that the lines are fitted to.');
