-- Finding out which kind of ID a table is partitioned by.

CREATE FUNCTION idgen_default_kind(
	relation pg_catalog.regclass, attnum smallint, OUT kind pg_catalog.text, OUT layout snowflake_layout)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
DECLARE
	expression CONSTANT pg_node_tree := @extschema@.idgen_default_expression(relation, attnum);
BEGIN
	SELECT @extschema@.idgen_generator_kind(generator), call.layout INTO kind, layout
	FROM @extschema@.idgen_read_default(expression) AS call
	WHERE is_bare;

	-- PostgreSQL's own generators, and those of uuid-ossp, whose UUIDs do not sort by time.
	IF kind IS NULL AND @extschema@.idgen_column_type(relation, attnum) = 'uuid'::regtype
		AND pg_get_expr(expression, 0) ~ '^([^(]*[.])?(gen_random_uuid|uuidv4|uuid_generate_v(1|1mc|4))[(][)]$'
	THEN
		kind := 'uuid';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_default_kind(pg_catalog.regclass, smallint) IS
	'internal: the kind of ID that a column''s default makes, and its layout; NULL if unknown';

-- A foreign key to a partitioned table is repeated for each partition of that table. The repeats are left out.
CREATE FUNCTION idgen_referenced_columns(referring_table pg_catalog.regclass, referring_attnum smallint)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT confrelid::regclass, referenced
	FROM pg_constraint AS foreign_key, unnest(conkey, confkey) AS pair (referring, referenced)
	WHERE conrelid = referring_table AND contype = 'f' AND referring = referring_attnum
		AND conrelid IS DISTINCT FROM (SELECT conrelid FROM pg_constraint WHERE oid = foreign_key.conparentid);
END
$$;
COMMENT ON FUNCTION idgen_referenced_columns(pg_catalog.regclass, smallint) IS
	'internal: the columns that a column refers straight to through a foreign key';

-- Foreign keys that lead to different kinds say nothing.
CREATE FUNCTION idgen_column_kind(
	start_table pg_catalog.regclass, start_attnum smallint, OUT kind pg_catalog.text, OUT layout snowflake_layout)
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	WITH RECURSIVE chain (relation, attnum, kind, layout) AS (
		SELECT start_table, start_attnum, own.* FROM @extschema@.idgen_default_kind(start_table, start_attnum) AS own
		UNION
		SELECT referenced.*, own.*
		FROM chain, @extschema@.idgen_referenced_columns(chain.relation, chain.attnum) AS referenced,
			@extschema@.idgen_default_kind(referenced.relation, referenced.attnum) AS own
		WHERE chain.kind IS NULL
	), sources AS (
		SELECT DISTINCT chain.kind, chain.layout FROM chain WHERE chain.kind IS NOT NULL
		UNION ALL
		SELECT 'flake', NULL FROM chain
		HAVING count(chain.kind) = 0 AND bool_or(@extschema@.idgen_column_type(relation, attnum) = @extschema@.idgen_flake_type())
	)
	SELECT * INTO kind, layout FROM sources WHERE (SELECT count(*) FROM sources) = 1;
END
$$;
COMMENT ON FUNCTION idgen_column_kind(pg_catalog.regclass, smallint) IS
	'internal: the kind of ID in a column, going by its default, then its foreign keys, then its type';

CREATE FUNCTION idgen_find_partition_key(relation pg_catalog.regclass, fallback snowflake_layout) RETURNS idgen_partition_key
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key @extschema@.idgen_partition_key;
BEGIN
	SELECT relation, column_name, @extschema@.idgen_column_type(relation, attnum), kind, layout
	INTO key.relation, key.column_name, key.key_type, key.kind, key.layout
	FROM @extschema@.idgen_range_key(relation), @extschema@.idgen_column_kind(relation, attnum);

	IF key.kind IS NULL AND key.key_type = 'uuid'::regtype THEN
		key.kind := 'uuid_v7';
	ELSIF key.layout IS NULL AND coalesce(key.kind, 'snowflake') IN ('snowflake', 'sequencer') THEN
		key.kind := CASE WHEN fallback IS NOT NULL THEN 'snowflake' END;
		key.layout := fallback;
	END IF;

	IF key.kind = 'snowflake' THEN
		key.starts_at := @extschema@.idgen_id_time(0::numeric, key.kind, key.layout);
		key.ends_at := (@extschema@.snowflake_describe(key.layout)).ends_at;
	ELSE
		key.starts_at := 'epoch';
		key.ends_at := coalesce(@extschema@.idgen_id_time(2::numeric ^ 128 - 1, key.kind, key.layout), 'infinity');
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_find_partition_key(pg_catalog.regclass, snowflake_layout) IS
	'internal: a table''s partition key, with the given layout if the catalogs name none';

-- Text, for one, would sort IDs by their digits.
CREATE FUNCTION idgen_sorts_by_time(key idgen_partition_key) RETURNS boolean
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN CASE key.kind
		WHEN 'snowflake' THEN key.key_type = 'bigint'::regtype
		WHEN 'flake' THEN key.key_type IN (@extschema@.idgen_flake_type(), 'uuid'::regtype, 'numeric'::regtype)
		WHEN 'uuid_v7' THEN key.key_type IN (@extschema@.idgen_flake_type(), 'uuid'::regtype)
	END IS TRUE;
END
$$;
COMMENT ON FUNCTION idgen_sorts_by_time(idgen_partition_key) IS 'internal: whether ranges of a key are spans of time';

CREATE FUNCTION idgen_require_partition_key(relation pg_catalog.regclass, layout snowflake_layout) RETURNS idgen_partition_key
	LANGUAGE plpgsql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	key CONSTANT @extschema@.idgen_partition_key := @extschema@.idgen_find_partition_key(relation, layout);
	subject CONSTANT text := format('column %s of %s', quote_ident(key.column_name), relation);
BEGIN
	IF key.relation IS NULL THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not partitioned by range of one column', relation),
			DETAIL = coalesce('It is partitioned by ' || pg_get_partkeydef(relation) || '.', 'It is not partitioned.'),
			HINT = 'Create the table with PARTITION BY RANGE (id), where id holds Snowflake IDs, flakes, version 7 UUIDs or ULIDs.';
	ELSIF key.kind IS NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('cannot tell which kind of ID %s holds', subject),
			DETAIL = 'Neither its default nor a foreign key leads to a generator with a constant layout.',
			HINT = 'For a bigint of Snowflake IDs, pass their layout to idgen_create_partitions(), idgen_partitions() or idgen_drop_partitions().';
	ELSIF key.kind = 'uuid' THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('%s does not hold version 7 UUIDs', subject),
			DETAIL = 'Its default, or that of the key it refers to, makes UUIDs of another version.',
			HINT = 'Partition a key whose default is uuid_v7().';
	ELSIF NOT @extschema@.idgen_sorts_by_time(key) THEN
		RAISE datatype_mismatch USING
			MESSAGE = format('%s is of type %s', subject, key.key_type),
			DETAIL = 'The bounds of the partitions are IDs, so the column must sort as they do.',
			HINT = format('Create the table with a partition key of type %s.',
				CASE key.kind WHEN 'snowflake' THEN 'bigint' WHEN 'flake' THEN 'flake' ELSE 'uuid' END);
	ELSIF layout IS NOT NULL AND @extschema@.snowflake_describe(layout) IS DISTINCT FROM @extschema@.snowflake_describe(key.layout) THEN
		RAISE invalid_parameter_value USING
			MESSAGE = format('%s does not have layout "%s"', subject, layout),
			DETAIL = coalesce('Its layout is "' || key.layout::text || '".', 'It does not hold Snowflake IDs.'),
			HINT = 'Leave out the layout.';
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_require_partition_key(pg_catalog.regclass, snowflake_layout) IS
	'internal: the key of a table that is partitioned by time through its IDs, else an error';
