-- When rows must stay in the default partition. A move is a delete and an insert.

-- A subscriber follows a move only if it gets both halves, as changes of the table above the
-- two partitions. The view pg_publication_tables would lock every published table.
CREATE FUNCTION idgen_replication_obstacles(relation pg_catalog.regclass, sources pg_catalog.regclass[])
	RETURNS TABLE (obstacle pg_catalog.text, remedy pg_catalog.text)
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	above CONSTANT oid[] := ARRAY(SELECT pg_partition_ancestors(relation));
	publication record;
	published oid[];
	unlike regclass;
BEGIN
	FOR publication IN SELECT * FROM pg_publication ORDER BY pubname LOOP
		published := CASE WHEN publication.puballtables THEN above
			ELSE ARRAY(SELECT prrelid FROM pg_publication_rel WHERE prpubid = publication.oid) END;
		IF to_regclass('pg_publication_namespace') IS NOT NULL THEN
			published := published || ARRAY(
				SELECT oid FROM pg_class WHERE oid = ANY (above || sources::oid[])
					AND relnamespace IN (SELECT pnnspid FROM pg_publication_namespace WHERE pnpubid = publication.oid));
		END IF;
		CONTINUE WHEN NOT published && (above || sources::oid[]);

		SELECT source.oid INTO unlike FROM pg_class AS source, pg_class AS parent
		WHERE source.oid = ANY (sources::oid[]) AND source.relkind = 'r' AND source.relreplident <> 'f'
			AND parent.oid = relation AND parent.relreplident NOT IN ('d', source.relreplident);

		IF NOT (publication.pubviaroot AND published && above) THEN
			RETURN QUERY SELECT format('publication %I sends the default partition as a table of its own', publication.pubname),
				'publish the whole table with publish_via_partition_root';
		ELSIF publication.pubinsert <> publication.pubdelete THEN
			RETURN QUERY SELECT format('publication %I sends only one of the delete and the insert that make a move', publication.pubname),
				'publish both inserts and deletes';
		ELSIF unlike IS NOT NULL THEN
			RETURN QUERY SELECT format('publication %I needs the table''s replica identity, which %s lacks', publication.pubname, unlike),
				'give it that replica identity';
		END IF;
	END LOOP;

	RETURN QUERY
	SELECT format('a subscription will go on sending their changes to %s', srrelid::regclass),
		'subscribe to a publication with publish_via_partition_root'
	FROM pg_subscription_rel WHERE srrelid = ANY (sources::oid[]);
END
$$;
COMMENT ON FUNCTION idgen_replication_obstacles(pg_catalog.regclass, pg_catalog.regclass[]) IS
	'internal: the reasons why logical replication could not follow a move of rows out of these partitions';

-- Deleting a row would delete or orphan the rows that refer to it.
CREATE FUNCTION idgen_move_obstacles(relation pg_catalog.regclass) RETURNS TABLE (obstacle pg_catalog.text, remedy pg_catalog.text)
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	sources CONSTANT regclass[] := @extschema@.idgen_family(@extschema@.idgen_default_partition(relation));
BEGIN
	RETURN QUERY
	SELECT format('a foreign key of %s refers to them', referring), 'drop the foreign key, create the partitions and add it again, in one transaction'
	FROM unnest(sources) AS source, @extschema@.idgen_referring_tables(source) AS referring
	ORDER BY 1;
	RETURN QUERY SELECT * FROM @extschema@.idgen_replication_obstacles(relation, sources);
END
$$;
COMMENT ON FUNCTION idgen_move_obstacles(pg_catalog.regclass) IS 'internal: the reasons why rows cannot leave a table''s default partition';

CREATE FUNCTION idgen_require_movable(relation pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	reason record;
BEGIN
	PERFORM @extschema@.idgen_require_read_committed('move rows out of a default partition'::text);
	FOR reason IN SELECT * FROM @extschema@.idgen_move_obstacles(relation) LOOP
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('cannot move rows out of the default partition of %s', relation),
			DETAIL = format('It holds rows that belong in a new partition, and %s.', reason.obstacle),
			HINT = format('Begin at a later time, for which it holds no rows. Or %s.', reason.remedy);
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_require_movable(pg_catalog.regclass) IS
	'internal: refuses to move rows out of a table''s default partition if that could lose data';
