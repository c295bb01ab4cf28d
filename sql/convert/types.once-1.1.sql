CREATE TYPE idgen_convert_column AS (
	relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, type pg_catalog.regtype,
	is_inherited boolean, is_narrow boolean);
COMMENT ON TYPE idgen_convert_column IS 'internal: a column that will hold the IDs of a converted key';

CREATE TYPE idgen_convert_blocker AS (
	code pg_catalog.text, message pg_catalog.text, cause pg_catalog.text, remedy pg_catalog.text);
COMMENT ON TYPE idgen_convert_blocker IS
	'internal: a reason to refuse a conversion; without a message, it gets the general one';
