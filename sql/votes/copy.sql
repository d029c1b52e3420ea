COPY relix_store.votes (
    source_id, identity, content, restates, benchmark, first_agent, second_agent, task, turn, vote_id,
    judge, batch, voted_at, winner, swapped_winner, first_length, second_length
) FROM STDIN (FORMAT binary);
