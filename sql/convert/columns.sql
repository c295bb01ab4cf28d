-- The columns that a conversion widens, or that will hold its IDs.
--
-- Right after a migration the catalogs' statistics are far off, and a join could take quadratic
-- time. OFFSET 0, throughout this folder, keeps a subquery as one lookup for each row.

CREATE FUNCTION idgen_convert_reach(relations pg_catalog.regclass[], column_names pg_catalog.name[], by_foreign_keys boolean)
	RETURNS idgen_convert_column[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE reached (relation, column_name) AS (
		SELECT relation::oid, column_name FROM unnest(relations, column_names) AS given (relation, column_name)
		UNION
		SELECT next.*
		FROM reached,
			LATERAL (SELECT attnum FROM pg_attribute WHERE (attrelid, attname) = (relation, column_name) OFFSET 0) AS this,
			LATERAL (
				SELECT referring.relation::oid, (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (referring.relation, referring.attnum))
				FROM @extschema@.idgen_referring_columns(reached.relation::regclass, this.attnum) AS referring
				WHERE by_foreign_keys
				-- Parents and children share a column's type.
				UNION ALL
				SELECT inhrelid, column_name FROM pg_inherits WHERE inhparent = relation
				UNION ALL
				SELECT inhparent, column_name FROM pg_inherits WHERE inhrelid = relation) AS next
	)
	SELECT ARRAY(
		SELECT (attrelid, attnum, attname, atttypid, attinhcount > 0,
			NOT @extschema@.idgen_type_holds(atttypid, atttypmod, 9223372036854775807))::@extschema@.idgen_convert_column
		FROM reached, LATERAL (SELECT * FROM pg_attribute WHERE (attrelid, attname) = (relation, column_name) OFFSET 0) AS found
		ORDER BY attinhcount > 0, attrelid <> relations[1], attrelid::regclass::text COLLATE "C", attnum)
$$;
COMMENT ON FUNCTION idgen_convert_reach(pg_catalog.regclass[], pg_catalog.name[], boolean) IS
	'internal: those columns, the same in parents and children, and perhaps all that refer to them; parents come first';

CREATE FUNCTION idgen_convert_columns(relations pg_catalog.regclass[], column_names pg_catalog.name[]) RETURNS idgen_convert_column[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_reach(relations, column_names, false)
$$;
COMMENT ON FUNCTION idgen_convert_columns(pg_catalog.regclass[], pg_catalog.name[]) IS
	'internal: the columns that a step names, and the same in parents and children';

CREATE FUNCTION idgen_convert_linked(key pg_catalog.pg_attribute) RETURNS idgen_convert_column[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_reach(ARRAY[key.attrelid::regclass], ARRAY[key.attname], true)
$$;
COMMENT ON FUNCTION idgen_convert_linked(pg_catalog.pg_attribute) IS 'internal: a key and all columns that refer to it';

CREATE FUNCTION idgen_convert_narrow_tables(columns idgen_convert_column[]) RETURNS pg_catalog.regclass[]
	LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT relation FROM unnest(columns) WITH ORDINALITY WHERE is_narrow GROUP BY relation ORDER BY min(ordinality))
$$;
COMMENT ON FUNCTION idgen_convert_narrow_tables(idgen_convert_column[]) IS
	'internal: the tables that have a column to widen, in the same order';

CREATE FUNCTION idgen_convert_narrow_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_index
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT ON (indexrelid) of_table.*
	FROM unnest(columns), LATERAL (SELECT * FROM pg_index WHERE indrelid = relation OFFSET 0) AS of_table
	WHERE is_narrow AND (attnum = ANY (indkey) OR EXISTS (
		SELECT FROM pg_depend
		WHERE (classid, objid) = ('pg_class'::regclass, indexrelid)
			AND (refclassid, refobjid, refobjsubid) = (classid, relation, attnum) OFFSET 0))
$$;
COMMENT ON FUNCTION idgen_convert_narrow_indexes(idgen_convert_column[]) IS
	'internal: the indexes that use a column to widen';

CREATE FUNCTION idgen_convert_sequence(relation pg_catalog.regclass, column_number smallint,
	OUT sequence pg_catalog.regclass, OUT is_owned boolean)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(called, owned), coalesce(owned = coalesce(called, owned), false)
	FROM (
		SELECT (SELECT @extschema@.idgen_read_sequence(adbin) FROM pg_attrdef WHERE (adrelid, adnum) = (relation, column_number)),
			(SELECT min(objid)::regclass FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid, classid) = ('pg_class'::regclass, relation, column_number, 'pg_class'::regclass)
					AND deptype IN ('a', 'i') AND (SELECT relkind = 'S' FROM pg_class WHERE oid = objid))
		OFFSET 0) AS found (called, owned)
$$;
COMMENT ON FUNCTION idgen_convert_sequence(pg_catalog.regclass, smallint) IS
	'internal: the sequence that a column''s default calls, else the one that it owns, else NULL';

-- Citus gives each node a part of a sequence's range, and refuses to change it.
CREATE FUNCTION idgen_convert_narrow_sequences(columns idgen_convert_column[])
	RETURNS TABLE (relation pg_catalog.regclass, sequence pg_catalog.regclass, type pg_catalog.regtype, is_identity boolean)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT relation, sequence, seqtypid::regtype, (SELECT attidentity <> '' FROM pg_attribute WHERE (attrelid, attname) = (relation, column_name))
	FROM unnest(columns), @extschema@.idgen_convert_sequence(relation, attnum),
		LATERAL (SELECT seqtypid FROM pg_sequence WHERE seqrelid = sequence OFFSET 0) AS found
	WHERE CASE WHEN seqtypid <> 'bigint'::regtype AND NOT is_inherited
		THEN @extschema@.idgen_may_lock(sequence) AND NOT @extschema@.idgen_convert_is_in_citus(relation, sequence) END
$$;
COMMENT ON FUNCTION idgen_convert_narrow_sequences(idgen_convert_column[]) IS
	'internal: the sequences of those columns that are narrower than bigint, and that the caller can alter';

-- A foreign key may join an integer to a bigint, so it does not tie two tables together. A view
-- does: it is then created again only once, and never has to be valid with half of its columns wide.
CREATE FUNCTION idgen_convert_groups(wanted idgen_convert_column[])
	RETURNS TABLE (n bigint, columns idgen_convert_column[], relations pg_catalog.regclass[], column_names pg_catalog.name[])
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	unfinished CONSTANT @extschema@.idgen_convert_column[] := ARRAY(
		SELECT c FROM unnest(wanted) AS c
		WHERE is_narrow OR relation IN (SELECT relation FROM @extschema@.idgen_convert_narrow_sequences(wanted)));
	tables CONSTANT oid[] := ARRAY(SELECT relation FROM unnest(unfinished) WITH ORDINALITY GROUP BY relation ORDER BY min(ordinality));
	candidates CONSTANT oid[] := tables || ARRAY(SELECT view::oid FROM @extschema@.idgen_convert_views(wanted));
	members oid[] := '{}';
	leaders oid[] := '{}';
	tied oid[];
	leader oid;
BEGIN
	FOREACH leader IN ARRAY tables LOOP
		CONTINUE WHEN leader = ANY (members);
		WITH RECURSIVE reached (relation) AS (
			VALUES (leader)
			UNION
			SELECT other FROM reached, LATERAL (
				SELECT inhrelid FROM pg_inherits WHERE inhparent = relation
				UNION ALL
				SELECT inhparent FROM pg_inherits WHERE inhrelid = relation
				UNION ALL
				SELECT (SELECT ev_class FROM pg_rewrite WHERE oid = objid)
				FROM pg_depend WHERE (refclassid, refobjid, classid) = ('pg_class'::regclass, relation, 'pg_rewrite'::regclass)
				UNION ALL
				SELECT refobjid FROM pg_depend
				WHERE (classid, refclassid) = ('pg_rewrite'::regclass, 'pg_class'::regclass)
					AND objid = (SELECT oid FROM pg_rewrite WHERE (ev_class, rulename) = (relation, '_RETURN'))
				OFFSET 0) AS neighbours (other)
			WHERE other = ANY (candidates)
		)
		SELECT ARRAY(TABLE reached) INTO tied;
		members := members || tied;
		leaders := leaders || array_fill(leader, ARRAY[cardinality(tied)]);
	END LOOP;

	-- The first of the columns is the key, which comes last.
	RETURN QUERY
	SELECT row_number() OVER (ORDER BY min(place) = 1, min(place)), array_agg(unfinished_column ORDER BY place),
		array_agg((unfinished_column).relation ORDER BY place) FILTER (WHERE NOT (unfinished_column).is_inherited),
		array_agg((unfinished_column).column_name ORDER BY place) FILTER (WHERE NOT (unfinished_column).is_inherited)
	FROM (SELECT unnest(unfinished), generate_subscripts(unfinished, 1)) AS numbered (unfinished_column, place)
		JOIN unnest(members, leaders) AS membership (member, head) ON member = (unfinished_column).relation::oid
	GROUP BY head
	ORDER BY 1;
END
$$;
COMMENT ON FUNCTION idgen_convert_groups(idgen_convert_column[]) IS
	'internal: the columns that are narrow or have a narrow sequence, in sets that can be widened in separate transactions';
