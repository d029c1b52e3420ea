-- The variable stands for the columns of daemon/store/row.c.
COPY relix_store.runs (
    result_id, precedence, arrival, source_id, is_current, line, identity, content, details_id,
    arrived_under, :run_columns
) FROM STDIN (FORMAT binary);
