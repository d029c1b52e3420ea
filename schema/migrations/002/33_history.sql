-- When the runs were read tells which figures rest on runs that were retracted later.
ALTER TABLE relix_store.samples ADD read_at timestamptz NOT NULL DEFAULT now();
ALTER TABLE relix_store.assessments ADD runs_read_at timestamptz NOT NULL DEFAULT now();

UPDATE relix_store.assessments a SET runs_read_at = first.created_at
FROM (SELECT e.assessment_id, min(b.created_at) AS created_at
      FROM relix_store.board_entries e JOIN relix_store.boards b ON b.id = e.board_id
      GROUP BY 1) first
WHERE first.assessment_id = a.id;
