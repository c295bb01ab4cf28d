-- Name-based UUIDs.

-- From RFC 9562, npm's uuid, Python and the JDK.
SELECT source, made = known::uuid AS agrees FROM (VALUES
	('RFC, version 3', uuid_v3(uuid_namespace('dns'), 'www.example.com'), '5df41881-3aed-3515-88a7-2f4a814cf09e'),
	('RFC, version 5', uuid_v5(uuid_namespace('dns'), 'www.example.com'), '2ed6657d-e927-568b-95e1-2665a8aea6a2'),
	('empty name', uuid_v3(uuid_namespace('x500'), ''), '7aaf118c-f174-3eba-9ec5-680cd791a020'),
	('spaces count', uuid_v3(uuid_namespace('x500'), ' pad '), '913a1745-abc1-3682-86e8-25e42cebf167'),
	('not ASCII', uuid_v3(uuid_namespace('nil'), 'café'), '64591c4a-ffef-3b9d-9535-6ab5b5080e21'),
	('bytes, version 3', uuid_v3(uuid_namespace('dns'), '\xfffe80'::bytea), '61f65e8e-fa1a-3f7d-96ee-9a4b2c6bacfa'),
	('bytes, version 5', uuid_v5(uuid_namespace('dns'), '\x610062'::bytea), '0a63f66b-e02f-5d2d-9fd4-aad819cf5352'),
	('Java, text', uuid_v3('café'), '07117fe4-a1eb-3544-965d-c19573183da2'),
	('Java, bytes', uuid_v3('\x610062'::bytea), '70350f60-27bc-3371-bf6b-76473084309b')
) AS cases (source, made, known);

-- An untyped literal is text, even if it looks like bytes.
SELECT uuid_v3('\x61') = uuid_v3('\x61'::text) AS v3,
	uuid_v5(uuid_namespace('url'), '\x61') = uuid_v5(uuid_namespace('url'), '\x61'::text) AS v5;

SELECT uuid_namespace(' DNS ');
SELECT uuid_namespace('ldap');
\echo :LAST_ERROR_SQLSTATE

-- Names of up to 300 characters, and a few that are stored compressed.
CREATE EXTENSION "uuid-ossp";
CREATE TEMP TABLE names AS
	SELECT left(repeat(n || chr(32 + n % 2000), 2000), CASE WHEN n > 10 THEN n % 300 ELSE 10000 END) AS name
	FROM generate_series(1, 1000) AS n;
SELECT count(*) FILTER (WHERE uuid_v3(uuid_namespace(ours), name) = uuid_generate_v3(theirs, name)) AS v3,
	count(*) FILTER (WHERE uuid_v5(uuid_namespace(ours), name) = uuid_generate_v5(theirs, name)) AS v5
FROM names, (VALUES ('dns', uuid_ns_dns()), ('url', uuid_ns_url()), ('oid', uuid_ns_oid()),
	('x500', uuid_ns_x500()), ('nil', uuid_nil())) AS namespaces (ours, theirs);
DROP EXTENSION "uuid-ossp";
