-- Runs on SQLite and PostgreSQL; {serial} is each one's growing key. Times are milliseconds since 1970.

CREATE TABLE coordinators (
    epoch {serial},
    name TEXT NOT NULL,
    expires BIGINT NOT NULL
);

CREATE TABLE plans (
    hash TEXT PRIMARY KEY,
    source TEXT NOT NULL
);

CREATE TABLE jobs (
    seq {serial},
    id TEXT NOT NULL UNIQUE,
    team TEXT NOT NULL,
    batch TEXT NOT NULL,
    label TEXT NOT NULL,
    skill TEXT NOT NULL,
    plan TEXT NOT NULL REFERENCES plans (hash),
    state TEXT NOT NULL,
    -- The epoch of the coordinator that runs it.
    owner BIGINT,
    -- Rises at every claim, and fences that claim's writes.
    run BIGINT NOT NULL DEFAULT 0,
    -- Failed attempts of runs up to this one were forgiven by a retry.
    forgiven BIGINT NOT NULL DEFAULT 0,
    degraded BIGINT NOT NULL DEFAULT 0,
    created BIGINT NOT NULL,
    finished BIGINT,
    error TEXT,
    -- Encrypted, and erased when the job ends.
    context TEXT,
    input TEXT NOT NULL,
    outcome TEXT
);
CREATE INDEX jobs_by_state ON jobs (state, batch, seq);
CREATE INDEX jobs_by_batch ON jobs (batch, seq);
CREATE INDEX jobs_by_end ON jobs (finished);

CREATE TABLE attempts (
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    run BIGINT NOT NULL,
    ticket BIGINT NOT NULL,
    step TEXT NOT NULL,
    failed BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (job, run, ticket)
);

CREATE TABLE checkpoints (
    -- The hash of the team, the skill, its version and the input.
    hash TEXT PRIMARY KEY,
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    outcome TEXT NOT NULL
);
CREATE INDEX checkpoints_by_job ON checkpoints (job);

CREATE TABLE blobs (
    hash TEXT PRIMARY KEY,
    touched BIGINT NOT NULL
);

CREATE TABLE job_blobs (
    job TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    hash TEXT NOT NULL,
    PRIMARY KEY (job, hash)
);
CREATE INDEX job_blobs_by_hash ON job_blobs (hash);

CREATE TABLE revoked_certificates (
    serial TEXT PRIMARY KEY
);

-- The workers that were linked lately, so that jobs wait for them after a coordinator's restart too.
CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    offer TEXT NOT NULL,
    seen BIGINT NOT NULL
);
