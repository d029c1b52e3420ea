-- Figures across benchmarks and across release dates.

CREATE OR REPLACE VIEW relix_store.published_overall AS
SELECT s.id AS snapshot, o.*
FROM relix_store.snapshots s, unnest((s.overall).results) WITH ORDINALITY o
WHERE s.id = (SELECT max(id) FROM relix_store.snapshots);

CREATE OR REPLACE VIEW relix.overall AS
SELECT agent, nullif((rank).value, 0)::integer AS rank,
       nullif((rank).low, 0)::integer AS rank_low, nullif((rank).high, 0)::integer AS rank_high,
       nullif((rank)."group", 0)::integer AS rank_group,
       nullif((rank).group_size, 0)::integer AS rank_group_size,
       r.value AS reliability, r.low AS reliability_low, r.high AS reliability_high,
       a.value AS accuracy, benchmarks, o.tasks::integer, partial, components, (rank).unranked,
       adjustments, ordinality::integer AS place, snapshot,
       (SELECT coalesce(jsonb_object_agg(l.benchmark, l.reason), '{}') FROM unnest(o.left_out) l)
           AS left_out
FROM relix_store.published_overall o
LEFT JOIN unnest(o.figures) r ON r.metric = 'reliability'
LEFT JOIN unnest(o.figures) a ON a.metric = 'accuracy'
ORDER BY place;

CALL relix_store.describe('relix.overall',
    'One row for each agent, averaged over the benchmarks that its group shares.',
    'reliability', 'The reliability index; NULL when unmeasured.',
    'reliability_low', 'The lower end of its 95% interval.',
    'reliability_high', 'The upper end of its 95% interval.',
    'accuracy', 'The mean accuracy.',
    'benchmarks', 'The benchmarks in the average.',
    'left_out', 'Its other benchmarks that are not hidden, each with the reason.',
    'components', 'The metrics that entered reliability on every one of them.',
    'place', 'The order of display, from 1.');

CREATE OR REPLACE VIEW relix.overall_metrics AS
SELECT o.agent, f.metric, f.value, f.low, f.high, f.se,
       CASE WHEN f.unmeasured IS NULL THEN f.tasks::integer END AS tasks, f.unmeasured, o.snapshot
FROM relix_store.published_overall o, unnest(o.figures) f;

CALL relix_store.describe('relix.overall_metrics',
    'One row for each averaged metric of each agent in overall.');

CREATE OR REPLACE VIEW relix.trends AS
SELECT t.benchmark, s.slope, (s.fit).value, (s.fit).low, (s.fit).high, (s.fit).se,
       CASE WHEN (trend).unmeasured IS NULL THEN (trend).agents END AS agents,
       (trend).unmeasured, t.snapshot
FROM (
    SELECT benchmark, (description).trend, snapshot FROM relix_store.published_boards
    UNION ALL
    SELECT NULL, (overall).trend, id FROM relix_store.snapshots
    WHERE id = (SELECT max(id) FROM relix_store.snapshots)) t (benchmark, trend, snapshot),
LATERAL (
    SELECT slope, CASE WHEN (trend).unmeasured IS NULL THEN fit END
    FROM (VALUES ('accuracy', (trend).accuracy), ('reliability', (trend).reliability),
                 ('gap', (trend).gap)) listed (slope, fit)) s (slope, fit);

CALL relix_store.describe('relix.trends',
    'How accuracy and reliability move with release date, with one row for each slope.',
    'benchmark', 'The benchmark; NULL for overall.',
    'slope', 'One of accuracy, reliability and gap, which is the first minus the second.',
    'value', 'The change per year; NULL when unmeasured.',
    'agents', 'The comparable agents that the lines are fitted to.');
