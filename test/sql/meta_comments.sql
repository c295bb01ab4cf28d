-- Every object of the extension explains itself.
WITH members AS (
	SELECT classid, objid, description
	FROM pg_depend LEFT JOIN pg_description ON (classoid, objoid, pg_description.objsubid) = (classid, objid, 0)
	WHERE (refclassid, deptype) = ('pg_extension'::regclass, 'e')
		AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')
		-- From PostgreSQL 17, the types that come with a table or another type are members too.
		AND NOT EXISTS (
			SELECT FROM pg_depend AS part
			WHERE (part.classid, part.objid, part.deptype) = ('pg_type'::regclass, pg_depend.objid, 'i'))
)
SELECT count(*) > 50 AS has_members,
	string_agg(pg_describe_object(classid, objid, 0), ', ') FILTER (WHERE description IS NULL) AS uncommented
FROM members;
