-- The levels of a violation, from the lowest. relix fills it in, as it does the metric catalogue.
CREATE TABLE relix_store.severity_levels (
    name text PRIMARY KEY,
    place integer NOT NULL,
    weight float8 NOT NULL,
    severe boolean NOT NULL
);
