-- An [alert] section, by its label. Its address and its secret stay in the config file.
CREATE TABLE relix_store.alert_receivers (
    name text PRIMARY KEY,
    since timestamptz NOT NULL -- it is owed no earlier event
);

-- An event has no row here until its first attempt.
CREATE TABLE relix_store.alert_deliveries (
    receiver text NOT NULL,
    event bigint NOT NULL, -- its number
    attempts integer NOT NULL,
    attempted_at timestamptz NOT NULL,
    failure text, -- of the last attempt; NULL once it is delivered
    PRIMARY KEY (receiver, event)
);
