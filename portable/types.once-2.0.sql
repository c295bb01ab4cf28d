-- More of a generator: the layout's first and last tick since 1970, and what draw.sql explains.

ALTER TYPE @schema@.idgen_portable_generator
	ADD ATTRIBUTE first_tick bigint, ADD ATTRIBUTE last_tick bigint, ADD ATTRIBUTE tick_offset bigint, ADD ATTRIBUTE resets integer;
