-- More row types that the administrative functions pass to each other.

CREATE TYPE idgen_stored_id AS (key idgen_default, id numeric);
COMMENT ON TYPE idgen_stored_id IS 'internal: a column that idgen fills, and the largest ID in it';
