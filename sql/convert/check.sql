-- All that a conversion checks before it changes anything, and the one error that it raises.

CREATE FUNCTION idgen_convert_largest_key(key pg_catalog.pg_attribute, low bigint, high bigint) RETURNS bigint
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT @extschema@.idgen_type_holds(key.atttypid, key.atttypmod, low) THEN
		RETURN NULL;
	END IF;
	RETURN @extschema@.idgen_convert_peek(key.attrelid::regclass,
		format('SELECT max(%I)::bigint FROM %s WHERE %1$I BETWEEN %3$s AND %4$s', key.attname, key.attrelid::regclass, low, high));
END
$$;
COMMENT ON FUNCTION idgen_convert_largest_key(pg_catalog.pg_attribute, bigint, bigint) IS
	'internal: the largest committed key between two bounds';

CREATE FUNCTION idgen_convert_key_blockers(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	relation CONSTANT regclass := key.attrelid;
	sequence CONSTANT regclass := (@extschema@.idgen_convert_sequence(relation, key.attnum)).sequence;
BEGIN
	RETURN QUERY
	SELECT '2BP01', NULL, format('These use sequence %s, which belongs to the identity: %s.', sequence, string_agg(other, ', ' ORDER BY other)),
		'Convert or drop those first.'
	FROM @extschema@.idgen_convert_sequence_users(key, sequence) AS other
	WHERE key.attidentity <> '' HAVING count(*) > 0
	UNION ALL
	SELECT '42501', NULL, format('You lack the right to create a sequence for %s.', relation),
		format('Run: GRANT CREATE ON SCHEMA %s TO %s;', relnamespace::regnamespace, relowner::regrole)
	FROM pg_class WHERE oid = relation AND NOT @extschema@.idgen_convert_may_create(relnamespace, relowner)
	UNION ALL
	SELECT '55000', format('existing keys of %s could collide with new IDs', relation),
		format('Column %I holds %s, which layout "%s" has yet to reach.', key.attname, largest, layout),
		'Use a layout with an earlier epoch, or the one that made these keys; idgen_inspect() may tell which.'
	FROM @extschema@.idgen_convert_largest_key(key,
		@extschema@.snowflake_min(clock_timestamp(), layout), @extschema@.snowflake_max('infinity'::timestamptz, layout)) AS largest
	WHERE largest IS NOT NULL;

	IF @extschema@.idgen_has_citus() THEN
		RETURN QUERY SELECT * FROM @extschema@.idgen_convert_citus_limits(@extschema@.idgen_convert_columns(ARRAY[relation], ARRAY[key.attname]));
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_key_blockers(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: blocker: a key cannot be parted from its sequence, or holds a value that the layout could make again';

CREATE FUNCTION idgen_convert_unfit_layout(layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	detail text;
BEGIN
	PERFORM @extschema@.snowflake_make(clock_timestamp(), coalesce((@extschema@.idgen_worker(layout)).worker, 0),
		0, coalesce(nullif(current_setting('idgen.datacenter_id', true), ''), '0')::integer, layout);
EXCEPTION WHEN numeric_value_out_of_range THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN NEXT (SQLSTATE, SQLERRM, detail, 'Use another layout, or change idgen.worker_id or idgen.datacenter_id.'::text);
END
$$;
COMMENT ON FUNCTION idgen_convert_unfit_layout(snowflake_layout) IS
	'internal: blocker: this server cannot make IDs of the layout';

-- The setting is not one of idgen's own, which would be an error to misspell: it is read only here.
CREATE FUNCTION idgen_convert_subscribers_unready(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '55000', NULL,
		format('These columns are published, and a subscriber stops at the first value that its own column cannot hold: %s.',
			string_agg(format('%s.%I', relation, column_name), ', ')),
		'Widen them on each subscriber first, with binary = false on its subscription until both sides are wide. '
			'Then run SET idgen_convert.subscribers_ready = on here.'
	FROM unnest(columns)
	WHERE is_narrow AND NOT is_inherited AND EXISTS (
		SELECT FROM unnest(@extschema@.idgen_family(relation)) AS member
		WHERE member::oid IN (SELECT relid FROM pg_publication, pg_get_publication_tables(pubname::text)))
	HAVING count(*) > 0 AND NOT coalesce(nullif(current_setting('idgen_convert.subscribers_ready', true), '')::boolean, false)
$$;
COMMENT ON FUNCTION idgen_convert_subscribers_unready(idgen_convert_column[]) IS
	'internal: blocker: nobody has said that the subscribers'' columns are wide';

CREATE FUNCTION idgen_convert_warn_of_partitions(columns idgen_convert_column[], layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	first_id CONSTANT numeric := @extschema@.snowflake_min(clock_timestamp(), layout);
	lacking regclass;
BEGIN
	-- Not an error: idgen_create_partitions() needs the new default.
	FOR lacking IN
		SELECT relation FROM unnest(columns) AS linked
		WHERE CASE WHEN EXISTS (SELECT FROM @extschema@.idgen_range_key(relation) WHERE attnum = linked.attnum)
			THEN NOT EXISTS (
				SELECT FROM @extschema@.idgen_partition_ranges(relation, 'bigint'::regtype) WHERE ids IS NULL OR ids @> first_id) END
			AND (NOT is_inherited OR NOT EXISTS (
				SELECT FROM @extschema@.idgen_range_key(pg_partition_root(relation)) WHERE column_name = linked.column_name))
	LOOP
		RAISE WARNING USING
			MESSAGE = format('%s has no partition for the new IDs', lacking),
			HINT = 'Call idgen_create_partitions() in the transaction that converts it.';
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_warn_of_partitions(idgen_convert_column[], snowflake_layout) IS
	'internal: a warning for each table that is partitioned by the key and has no place for new IDs';

-- Causes with the same remedy stand together, and the first gives the error its code.
CREATE FUNCTION idgen_convert_refuse(subject pg_catalog.text, blockers idgen_convert_blocker[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	blockers := ARRAY(
		SELECT (code, message, cause, remedy)::@extschema@.idgen_convert_blocker
		FROM unnest(blockers) WITH ORDINALITY
		GROUP BY code, message, cause, remedy
		ORDER BY min(min(ordinality)) OVER (PARTITION BY code, remedy), cause COLLATE "C");
	IF cardinality(blockers) > 0 THEN
		RAISE USING
			ERRCODE = (blockers[1]).code,
			MESSAGE = coalesce((blockers[1]).message, 'cannot convert ' || subject),
			DETAIL = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN ordinality || '. ' END,
					CASE WHEN ordinality > 1 THEN upper(left(message, 1)) || substr(message, 2) || '. ' END, cause), E'\n' ORDER BY ordinality)
				FROM unnest(blockers) WITH ORDINALITY),
			HINT = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN numbers || '. ' END, remedy), E'\n' ORDER BY first)
				FROM (
					SELECT remedy, min(ordinality) AS first, string_agg(ordinality::text, ', ' ORDER BY ordinality) AS numbers
					FROM unnest(blockers) WITH ORDINALITY GROUP BY remedy) AS remedies);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_refuse(pg_catalog.text, idgen_convert_blocker[]) IS
	'internal: one error that names every blocker and its remedy, if there are any';

-- Without a layout, the columns are only widened.
CREATE FUNCTION idgen_convert_check_all(subject pg_catalog.text, keys pg_catalog.pg_attribute[], columns idgen_convert_column[],
	suspects pg_catalog.text[], layout snowflake_layout, accept pg_catalog.text[], more idgen_convert_blocker[])
	RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	holders @extschema@.idgen_convert_column[] := '{}';
	blockers @extschema@.idgen_convert_blocker[];
BEGIN
	accept := @extschema@.idgen_convert_accepted(accept);
	blockers := @extschema@.idgen_convert_catalog_blockers(columns) || more;
	IF layout IS NOT NULL THEN
		SELECT @extschema@.idgen_convert_reach(array_agg(attrelid::regclass), array_agg(attname), true) INTO holders FROM unnest(keys);
		blockers := blockers || ARRAY(
			SELECT @extschema@.idgen_convert_unfit_layout(layout)
			UNION ALL SELECT @extschema@.idgen_convert_key_blockers(unnest(keys), layout)
			UNION ALL SELECT @extschema@.idgen_convert_failing_expressions(holders, layout));
	END IF;
	blockers := blockers || ARRAY(
		SELECT @extschema@.idgen_convert_broken_expressions(columns)
		UNION ALL SELECT @extschema@.idgen_convert_failing_definitions(columns)
		UNION ALL SELECT @extschema@.idgen_convert_subscribers_unready(columns)
		UNION ALL SELECT @extschema@.idgen_convert_hazards(keys, holders, columns, suspects, layout, accept));
	PERFORM @extschema@.idgen_convert_refuse(subject, blockers);

	IF layout IS NOT NULL THEN
		PERFORM @extschema@.idgen_convert_warn_of_partitions(holders, layout);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_check_all(pg_catalog.text, pg_catalog.pg_attribute[], idgen_convert_column[], pg_catalog.text[],
	snowflake_layout, pg_catalog.text[], idgen_convert_blocker[]) IS
	'internal: an error if anything stands in the way of widening those columns and switching those keys';

CREATE FUNCTION idgen_convert_check(key pg_catalog.pg_attribute, layout snowflake_layout, accept pg_catalog.text[], more idgen_convert_blocker[])
	RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF layout IS NULL AND @extschema@.idgen_column_type(key.attrelid::regclass, key.attnum) <> ALL ('{smallint, integer, bigint}'::regtype[]) THEN
		RAISE datatype_mismatch USING
			MESSAGE = format('cannot widen %s', @extschema@.idgen_convert_subject(key)),
			DETAIL = format('It is of type %s.', format_type(key.atttypid, key.atttypmod)),
			HINT = 'Pass a column of type smallint or integer.';
	END IF;
	PERFORM @extschema@.idgen_convert_check_all(@extschema@.idgen_convert_subject(key), ARRAY[key], @extschema@.idgen_convert_linked(key),
		'{}'::text[], layout, accept, more);
END
$$;
COMMENT ON FUNCTION idgen_convert_check(pg_catalog.pg_attribute, snowflake_layout, pg_catalog.text[], idgen_convert_blocker[]) IS
	'internal: an error if anything stands in the way of converting a key or, without a layout, of widening it';
