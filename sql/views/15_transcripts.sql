-- The barrier keeps a reader's own functions from seeing a row before the role has been checked.
CREATE OR REPLACE VIEW relix.transcripts WITH (security_barrier) AS
SELECT r.agent, r.benchmark, r.task, r.trial, r.condition, r.variant,
       r.result_id::text || '-' || r.identity::text AS run_key,
       r.body::jsonb -> 'messages' AS messages, r.body::jsonb ->> 'grader_notes' AS grader_notes,
       r.body::jsonb -> 'tools' AS tools, r.stored_at
FROM relix_store.transcribed_runs r
WHERE CASE
    WHEN (SELECT relix_store.has_transcripts())
    THEN relix_store.check_transcript_role(relix_store.own_role(relix.transcript_role())) END;

CALL relix_store.describe('relix.transcripts',
    'One row for each run in runs whose transcript is stored. It needs the transcript role.',
    'messages', 'The conversation, as an array in the shape of relix-runs(5).',
    'grader_notes', 'What the harness''s grader said of the run.',
    'tools', 'The names of the tools that the agent was offered, as an array.',
    'stored_at', 'When the transcript was stored, from which its retention is counted.');

CREATE OR REPLACE VIEW relix.messages AS
SELECT t.agent, t.benchmark, t.task, t.trial, t.condition, t.variant, t.run_key,
       m.position, m.role, m.content, m.reasoning, m.tool_calls, m.tool_call_id, m.name, m.error
FROM relix.transcripts t,
ROWS FROM (jsonb_to_recordset(t.messages) AS (role text, content text, reasoning text,
                                              tool_calls jsonb, tool_call_id text, name text,
                                              error text))
    WITH ORDINALITY m (role, content, reasoning, tool_calls, tool_call_id, name, error, position);

CALL relix_store.describe('relix.messages',
    'One row for each message in transcripts. It needs the transcript role.',
    'position', 'Numbers the messages of the run from 1.',
    'role', 'Who speaks, such as system, user, assistant or tool.',
    'content', 'The text, with secrets redacted and media replaced by a placeholder.',
    'reasoning', 'What the model thought before it answered.',
    'tool_calls', 'The tools that it calls, as an array of id, type and function.',
    'tool_call_id', 'The call that a tool''s message answers.',
    'name', 'The tool that answers.',
    'error', 'How the call failed.');
