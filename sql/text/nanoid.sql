-- Random text, as the nanoid libraries make it.

CREATE FUNCTION idgen_nanoid(
	size integer DEFAULT 21,
	alphabet pg_catalog.text DEFAULT '_-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ')
	RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_nanoid' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION idgen_nanoid(integer, pg_catalog.text) IS 'new random text, in which each character of the alphabet is equally likely';
