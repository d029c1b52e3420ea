CREATE OR REPLACE VIEW relix.transcript_texts AS
SELECT t.agent, t.benchmark, t.task, t.trial, t.condition, t.variant, t.run_key, said.*
FROM relix.transcripts t, LATERAL (
    SELECT m.position, m.role, texts.*
    FROM ROWS FROM (jsonb_to_recordset(t.messages) AS (role text, content text, reasoning text,
                                                       tool_calls jsonb, name text, error text))
        WITH ORDINALITY m (role, content, reasoning, tool_calls, name, error, position),
    LATERAL (VALUES ('reasoning', NULL, m.reasoning), ('content', m.name, m.content),
                    ('error', m.name, nullif(m.error, 'error'))
             UNION ALL
             SELECT 'arguments', call #>> '{function,name}', call #>> '{function,arguments}'
             FROM jsonb_array_elements(m.tool_calls) call) texts (part, tool, text)
    UNION ALL
    SELECT NULL, NULL, 'grader_notes', NULL, t.grader_notes) said
WHERE said.text IS NOT NULL;

CALL relix_store.describe('relix.transcript_texts',
    'One row for each text in transcripts, so that one condition searches them all. '
    'It needs the transcript role.',
    'position', 'The number of its message, as in messages and relix show; NULL for notes.',
    'role', 'Who speaks; NULL for notes.',
    'part', 'One of content, reasoning, arguments, error and grader_notes.',
    'tool', 'The tool that is called, or that answers where the log names it.',
    'text', 'The text itself. Arguments are JSON.');

-- It is neither STRICT nor has settings, so that PostgreSQL inlines it: a filter on its result then
-- chooses the runs before any transcript is read.
CREATE OR REPLACE FUNCTION relix.search_transcripts(phrase text)
RETURNS TABLE (agent text, benchmark text, task text, trial bigint, condition text, variant text,
               run_key text, "position" bigint, role text, part text, tool text, excerpt text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT t.agent, t.benchmark, t.task, t.trial, t.condition, t.variant, t.run_key, t.position,
           t.role, t.part, t.tool,
           substr(t.text, greatest(strpos(lower(t.text), lower(phrase)) - 40, 1),
                  length(phrase) + 120)
    FROM relix.transcript_texts t
    WHERE strpos(lower(t.text), lower(phrase)) > 0;
END;

COMMENT ON FUNCTION relix.search_transcripts(text) IS
    'The rows of transcript_texts that hold the phrase, in any letter case, each with an excerpt '
    'around it. No character of the phrase is special. It needs the transcript role, and reads '
    'every transcript that a filter on agent, benchmark or task lets through.';
