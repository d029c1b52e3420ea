-- The row of layout_builds, for agent $2 on benchmark $1.
SELECT ROW(ARRAY(
    SELECT build FROM relix_store.builds WHERE benchmark = $1 AND agent = $2 ORDER BY place));
