-- For pgbench: what post.lua sends, as one row.
INSERT INTO plain_runs (agent, benchmark, task, success, confidence, actions)
VALUES ('simulated-' || :client_id % 4, 'simulated', 't1', true, 0.7, '{search,book,respond}');
