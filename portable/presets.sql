-- The preset layouts. Dumps name them, so they never change.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_presets() RETURNS @schema@.idgen_portable_layout[]
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ARRAY[
		--                                 bits             shifts
		-- name       epoch          tick  time dc  wkr seq  dc  wkr seq
		'(default,   1727712000000,    1,  41,  0,  10, 12,  0,  12, 0)',
		'(js53,       946684800000, 1000,  32,  0,  5,  16,  0,  0,  5)',
		'(twitter,   1288834974657,    1,  41,  5,  5,  12,  17, 12, 0)',
		'(discord,   1420070400000,    1,  41,  5,  5,  12,  17, 12, 0)',
		'(instagram, 1314220021721,    1,  40,  0,  13, 10,  0,  10, 0)',
		'(hazelcast, 1514764800000,    1,  41,  0,  16, 6,   0,  0,  16)',
		'(sonyflake, 1409529600000,   10,  39,  0,  16, 8,   0,  0,  16)',
		'(pgedge,    1672531200000,    1,  41,  0,  10, 12,  0,  12, 0)',
		'(tsid,      1577836800000,    1,  41,  0,  10, 12,  0,  12, 0)',
		'(mastodon,              0,    1,  47,  0,  0,  16,  0,  0,  0)'
	]::@schema@.idgen_portable_layout[];
COMMENT ON FUNCTION @schema@.idgen_portable_presets IS 'internal: the layouts behind the view snowflake_layouts';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_preset_names() RETURNS text[]
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN ARRAY(SELECT name FROM unnest(@schema@.idgen_portable_presets()));
COMMENT ON FUNCTION @schema@.idgen_portable_preset_names IS 'internal: the names of the presets, in their order';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_preset(name text) RETURNS @schema@.idgen_portable_layout
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN (@schema@.idgen_portable_presets())[array_position(@schema@.idgen_portable_preset_names(), name COLLATE "C")];
COMMENT ON FUNCTION @schema@.idgen_portable_preset IS 'internal: the preset of exactly that name, or NULL';
