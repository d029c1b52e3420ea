-- Votes as they are stored now, and their ratings as of the last refresh.

CREATE OR REPLACE VIEW relix.votes AS
SELECT v.benchmark, v.first_agent, v.second_agent,
       (ARRAY['first', 'second', 'tie', 'error'])[v.winner] AS winner,
       (ARRAY['first', 'second', 'tie', 'error'])[v.swapped_winner] AS swapped_winner,
       v.task, v.turn, v.vote_id, v.judge, v.batch, v.first_length, v.second_length,
       to_timestamp(v.voted_at / 1e6) AS voted_at, s.name AS source, v.source_id
FROM relix_store.counted_votes v JOIN relix_store.sources s ON s.id = v.source_id;

CALL relix_store.describe('relix.votes',
    'One row for each vote between two agents that is not retracted.',
    'first_agent', 'The agent whose answer the judge saw first, after aliases.',
    'second_agent', 'The other agent.',
    'winner', 'One of first, second, tie and error.',
    'swapped_winner', 'The same when the judge saw the answers swapped, where first is still '
                      'first_agent; NULL when it was asked once.',
    'task', 'The prompt that both agents answered.',
    'turn', 'The turn of the conversation.',
    'vote_id', 'The id that the log gives the vote, or the pair of answers.',
    'judge', 'The person or model that voted.',
    'batch', 'The batch that the vote belongs to.',
    'first_length', 'The length of the answer of first_agent.',
    'second_length', 'The length of the answer of second_agent.',
    'voted_at', 'When the vote was cast.');

CREATE OR REPLACE VIEW relix.preferences AS
SELECT a.agent, r.benchmark, (a.rating).value AS rating, (a.rating).low, (a.rating).high,
       (a.rating).se, a.strength, nullif(a.rank, 0) AS rank, nullif(a.rank_low, 0) AS rank_low,
       nullif(a.rank_high, 0) AS rank_high, a.wins, a.losses, a.ties,
       nullif((a.rating).tasks, 0) AS tasks, (a.rating).unmeasured
FROM relix_store.rated_benchmarks r, unnest((r.figures).agents) a;

CALL relix_store.describe('relix.preferences',
    'One row for each agent that has votes on a benchmark, as relix preferences shows it.',
    'rating', 'Its Bradley-Terry rating, with a mean of 1000; NULL when the votes give it none.',
    'strength', 'The same as a strength. Those of a benchmark add up to 1.',
    'rank', 'The rank by rating; NULL without a rating.',
    'wins', 'How many votes it won.',
    'losses', 'How many votes it lost.',
    'ties', 'How many of its votes were ties.');

CREATE OR REPLACE VIEW relix.judge_biases AS
SELECT r.benchmark, b.bias, (b.chance).value, (b.chance).low, (b.chance).high, (b.chance).se,
       nullif((b.chance).tasks, 0) AS tasks, (b.chance).unmeasured
FROM relix_store.rated_benchmarks r,
LATERAL (VALUES ('position', (r.figures).position_bias),
                ('length', (r.figures).length_bias)) b (bias, chance);

CALL relix_store.describe('relix.judge_biases',
    'Two rows for each benchmark that has votes: what its judges favour, beside the better agent.',
    'bias', 'position or length.',
    'value', 'Between equal agents, the chance that the first answer wins, or the longer one. '
             'It is 0.5 without a bias, and NULL when unmeasured.');
