-- The sources that hold votes; see daemon/store/votes/upload.c.
CREATE TABLE relix_store.vote_sources (
    source_id bigint PRIMARY KEY REFERENCES relix_store.sources ON DELETE CASCADE,
    benchmarks text[] NOT NULL,
    -- Of its votes that say too little to be known again in another file:
    series bigint NOT NULL,     -- shared by the sources in which they are the same votes
    unnamed bigint NOT NULL,    -- their number
    fingerprint bigint NOT NULL -- the sum of their digests
);

-- What each source said of each vote, under the names in the log. The latest source that stands has
-- the last word. As for runs, a foreign key would halve the speed of COPY.
CREATE TABLE relix_store.votes (
    source_id bigint NOT NULL,
    identity uuid NOT NULL,
    content bigint NOT NULL,   -- a digest of its winners and lengths
    restates boolean NOT NULL, -- an earlier source has the same identity
    benchmark text COLLATE "C" NOT NULL,
    first_agent text COLLATE "C" NOT NULL,
    second_agent text COLLATE "C" NOT NULL,
    winner integer NOT NULL,   -- as enum winner
    swapped_winner integer NOT NULL,
    first_length float8,
    second_length float8,
    task text,
    turn text,
    vote_id text,
    judge text,
    batch text,
    voted_at bigint            -- microseconds since 1970
);
CREATE INDEX ON relix_store.votes (identity) WHERE restates;

CREATE TYPE relix_store.rated_agent AS (
    agent text, wins bigint, losses bigint, ties bigint, rating relix_store.estimate,
    strength float8, rank bigint, rank_low bigint, rank_high bigint);

CREATE TYPE relix_store.preferences AS (
    votes bigint, tasks bigint, first_wins bigint, second_wins bigint, ties bigint,
    set_apart bigint, swapped bigint, steadfast bigint,
    position_bias relix_store.estimate, length_bias relix_store.estimate,
    agents relix_store.rated_agent[]);

-- What a benchmark's votes come to, under its published name. It may have no runs.
CREATE TABLE relix_store.rated_benchmarks (
    benchmark text COLLATE "C" PRIMARY KEY,
    version text NOT NULL,
    formula_version text NOT NULL,
    figures relix_store.preferences NOT NULL
);
