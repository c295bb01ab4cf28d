-- A layout as users write it, and as the functions use it.
--
-- The domain has no CHECK, which would run for every row. Without one, a
-- constant layout is read once, when the statement is planned.

CREATE DOMAIN @schema@.snowflake_layout AS text COLLATE "C";
COMMENT ON DOMAIN @schema@.snowflake_layout IS
	'the fields, tick and epoch of a Snowflake ID: a name from snowflake_layouts, or a list of fields';

-- Equal layouts have equal values, however they were spelled. A field that the
-- layout lacks has 0 bits and a shift of 0.
CREATE TYPE @schema@.idgen_portable_layout AS (
	name text, epoch_ms bigint, tick_ms integer,
	time_bits integer, datacenter_bits integer, worker_bits integer, sequence_bits integer,
	datacenter_shift integer, worker_shift integer, sequence_shift integer);
COMMENT ON TYPE @schema@.idgen_portable_layout IS 'internal: a layout that has been read';

-- All that making an ID needs and that is known beforehand. "node" is the worker
-- and datacenter in their places, and "numbers" is how many IDs a tick holds.
CREATE TYPE @schema@.idgen_portable_generator AS (
	tick_ms integer, numbers integer, epoch_tick bigint, time_bits integer, time_shift integer, sequence_shift integer,
	node bigint, setting text, layout @schema@.idgen_portable_layout);
COMMENT ON TYPE @schema@.idgen_portable_generator IS 'internal: a layout and a worker, ready for making IDs';
