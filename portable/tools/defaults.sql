-- Reading a column's default: sql/catalog/columns_c.sql, without C.
--
-- These read the text that PostgreSQL prints. Given no table, it takes no lock and runs
-- nobody's code. It names our schema, and puts every operator's operands in parentheses.

CREATE OR REPLACE FUNCTION @schema@.idgen_generator_kind(generator text) RETURNS text
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN CASE WHEN generator IN ('snowflake_generate', 'snowflake_nextval', 'snowflake_serial') THEN 'snowflake'
		WHEN generator = 'uuid_v7' THEN 'uuid_v7' END;
COMMENT ON FUNCTION @schema@.idgen_generator_kind(text) IS 'internal: what a generator makes: snowflake or uuid_v7';

-- Only a generated column's expression names other columns, and it calls no generator.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_print_default(expression pg_node_tree) RETURNS text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
	RETURN CASE WHEN strpos(expression::text, '{VAR ') = 0 THEN pg_get_expr(expression, 0) END;
COMMENT ON FUNCTION @schema@.idgen_portable_print_default(pg_node_tree) IS 'internal: the text of a default';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_find_call(
	printed text, OUT generator text, OUT arguments text[], OUT is_bare boolean)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	piece text;
	before text := '';
	after text := '';
	called text;
	depth integer := 0;
BEGIN
	-- The pieces are quoted text, parentheses, commas, and what lies between them.
	FOR piece IN SELECT (regexp_matches(printed, '''[^'']*''|"[^"]*"|[(),]|[^''"(),]+', 'g'))[1] LOOP
		IF generator IS NULL THEN
			called := CASE WHEN piece = '(' THEN substring(before FROM '[.]([a-z0-9_]+)$') END;
			IF @schema@.idgen_generator_kind(called) IS NOT NULL
				AND right(' ' || translate(before, '(', ' '), length(' @schema@.' || called)) = translate(' @schema@.', '(', ' ') || called
			THEN
				generator := called;
				arguments := '{""}';
				depth := 1;
			ELSE
				before := before || piece;
			END IF;
		ELSIF depth = 0 THEN
			after := after || piece;
		ELSIF depth = 1 AND piece = ',' THEN
			arguments := arguments || ''::text;
		ELSE
			depth := depth + CASE piece WHEN '(' THEN 1 WHEN ')' THEN -1 ELSE 0 END;
			arguments[cardinality(arguments)] := ltrim(arguments[cardinality(arguments)] || CASE WHEN depth > 0 THEN piece ELSE '' END);
		END IF;
	END LOOP;
	arguments := array_remove(arguments, '');
	is_bare := ltrim(before, '(') = '@schema@.' || generator AND after ~ '^([)]::[^()]+([(][-0-9,]+[)])?)*$';
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_find_call(text) IS 'internal: the first call of a generator in the text of a default';

-- A default with a mistyped layout fails when it is used, and must not also make its readers fail.
CREATE OR REPLACE FUNCTION @schema@.idgen_read_default(
	expression pg_node_tree,
	OUT generator text, OUT layout @schema@.snowflake_layout, OUT worker integer, OUT names_worker boolean, OUT is_bare boolean)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	printed CONSTANT text := @schema@.idgen_portable_print_default(expression);
	call record;
	typed text;
BEGIN
	IF (strpos(printed, '@schema@.') > 0) IS NOT TRUE THEN
		RETURN;
	END IF;
	call := @schema@.idgen_portable_find_call(printed);
	generator := call.generator;
	is_bare := call.is_bare;
	names_worker := @schema@.idgen_generator_kind(generator) = 'snowflake' AND cardinality(call.arguments) = 2;
	IF @schema@.idgen_generator_kind(generator) IS DISTINCT FROM 'snowflake' THEN
		RETURN;
	END IF;

	SELECT coalesce(max(substring(argument FROM '^(?:layout => )?[(]*''([^'']*)''::(?:text|character varying)(?:[)]::[^()]+)*$')),
			CASE WHEN count(*) = 0 THEN 'default' END),
		max(substring(argument FROM '^(?:worker => )?''?(-?[0-9]+)(?:''::integer)?$'))
	INTO typed, worker FROM unnest(call.arguments) AS argument;
	IF (octet_length(typed) <= 1024) IS NOT TRUE THEN
		RETURN;
	ELSIF (@schema@.idgen_portable_parse_items(regexp_split_to_array(lower(typed COLLATE "C"), ','))).problem IS NULL THEN
		layout := (@schema@.idgen_portable_parse(typed::@schema@.snowflake_layout)).name;
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_read_default(pg_node_tree) IS
	'internal: the generator that a default calls, its constant arguments, and whether only casts surround it';

-- A cast to regclass would need USAGE on the sequence's schema.
CREATE OR REPLACE FUNCTION @schema@.idgen_read_sequence(expression pg_node_tree) RETURNS regclass
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on
AS $$
DECLARE
	name CONSTANT text := replace(substring(@schema@.idgen_portable_print_default(expression)
		FROM '^[(]?nextval[(]''((?:[^'']|'''')*)''::regclass[)](?:[)]::[^()]+)?$'), '''''', '''');
	parts CONSTANT name[] := parse_ident(name);
BEGIN
	IF cardinality(parts) = 1 THEN
		RETURN to_regclass(name);
	END IF;
	RETURN (SELECT oid FROM pg_class WHERE relname = parts[2] AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = parts[1]));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_read_sequence(pg_node_tree) IS
	'internal: the sequence of a default that is a call of nextval, cast or not, or NULL';
