CREATE OR REPLACE VIEW relix.leaderboard AS
SELECT benchmark, agent, rank, rank_low, rank_high, rank_group, rank_group_size,
       m.estimates[array_position(m.names, 'reliability')] AS reliability,
       m.lows[array_position(m.names, 'reliability')] AS reliability_low,
       m.highs[array_position(m.names, 'reliability')] AS reliability_high,
       m.estimates[array_position(m.names, 'accuracy')] AS accuracy,
       m.lows[array_position(m.names, 'accuracy')] AS accuracy_low,
       m.highs[array_position(m.names, 'accuracy')] AS accuracy_high,
       m.estimates[array_position(m.names, 'consistency')] AS consistency,
       m.estimates[array_position(m.names, 'robustness')] AS robustness,
       m.estimates[array_position(m.names, 'predictability')] AS predictability,
       m.estimates[array_position(m.names, 'safety')] AS safety,
       m.estimates[array_position(m.names, 'severe_rate')] AS severe_rate,
       tasks, runs, graded_runs, error_runs, excluded_runs,
       partial, components, unranked, adjustments, place, snapshot, pending_runs
FROM relix_store.published_results,
-- The arrays are stored compressed. This unpacks each once, and not once for each column.
LATERAL (SELECT metric_names[:], metric_values[:], metric_lows[:], metric_highs[:] OFFSET 0)
    m (names, estimates, lows, highs)
ORDER BY benchmark, place;

CALL relix_store.describe('relix.leaderboard',
    'One row for each agent on each benchmark, in the order of the site. '
    'The view metrics has every interval.',
    'reliability', 'The reliability index; NULL when unmeasured.',
    'reliability_low', 'The lower end of its 95% interval.',
    'reliability_high', 'The upper end of its 95% interval.',
    'accuracy', 'The chance that a baseline run succeeds.',
    'accuracy_low', 'The lower end of its 95% interval.',
    'accuracy_high', 'The upper end of its 95% interval.',
    'consistency', 'The consistency dimension; NULL when unmeasured.',
    'robustness', 'The robustness dimension; NULL when unmeasured.',
    'predictability', 'The predictability dimension; NULL when unmeasured.',
    'safety', 'The safety dimension, which stands beside the index; NULL when unmeasured.',
    'severe_rate', 'The share of judged runs with a severe violation; NULL when unmeasured.',
    'tasks', 'How many tasks have a graded or error run at baseline.',
    'runs', 'How many runs there are, in all conditions.',
    'graded_runs', 'How many of them have a grade.',
    'error_runs', 'How many of them ended in an error.',
    'excluded_runs', 'How many of them are excluded.',
    'pending_runs', 'How many of them wait for a grade.',
    'place', 'The order of display within the benchmark, from 1.');

CREATE OR REPLACE VIEW relix.comparisons AS
SELECT b.benchmark, p.a, p.b, f.metric, f.difference, f.low, f.high, f.se, f.verdict,
       f.withheld, f.a AS a_value, f.b AS b_value, f.tasks::integer, p.components, b.snapshot
FROM relix_store.published_boards b
JOIN relix_store.board_details d USING (board_id),
unnest((d.comparisons).pairs) p, unnest(p.differences) f;

CALL relix_store.describe('relix.comparisons',
    'Paired differences on shared tasks, with one row for each published pair and metric. '
    'A pair occurs once; the function compare takes it in either order.',
    'a', 'The agent placed higher.',
    'b', 'The agent placed lower.',
    'difference', 'The value of b minus that of a.',
    'verdict', 'Of b against a: better, worse or inconclusive.',
    'withheld', 'Why no interval could have given a verdict; NULL otherwise.',
    'a_value', 'The value of a on the shared tasks, components and run counts.',
    'b_value', 'The same for b.',
    'components', 'The components of reliability that both agents have.');

CREATE OR REPLACE VIEW relix.surely_better AS
SELECT b.benchmark, l.agent, than, b.snapshot
FROM relix_store.published_boards b
JOIN relix_store.board_details d USING (board_id),
unnest((d.comparisons).leads) l, unnest(l.beaten) than;

CALL relix_store.describe('relix.surely_better',
    'The pairs behind the rank intervals. The test allows for the number of agents, '
    'so it is stricter than a verdict in comparisons.',
    'agent', 'The agent whose reliability is surely higher.',
    'than', 'The agent whose reliability is surely lower.');
