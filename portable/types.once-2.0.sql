-- More of a generator: the layout's smallest ID, and what draw.sql explains.

ALTER TYPE @schema@.idgen_portable_generator ADD ATTRIBUTE smallest bigint, ADD ATTRIBUTE tick_offset bigint, ADD ATTRIBUTE resets integer;
