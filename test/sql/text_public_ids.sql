-- Masked IDs and tokens.
\pset null NULL
\set key '''\\x31bca02094eb78126a517b206a88c73c''::bytea'
\set other_key 'sha256(''other'')'

-- The test vector of Speck64/128's designers, and one from Crypto++.
SELECT snowflake_mask(id, key) = masked AS masks, snowflake_unmask(masked, key) = id AS unmasks
FROM (VALUES
	('\x1b1a1918131211100b0a090803020100'::bytea, x'3b7265747475432d'::bigint, x'8c6fa548454e028b'::bigint),
	('\x103918920ae2144bbc09f540a51490cb', 8328319404307980447, 2938580965608703569)) AS known (key, id, masked);

-- From another implementation of the format. The key and prefix change from row to row.
SELECT token, snowflake_to_token(id, prefix, key) = token AS written, snowflake_from_token(token, prefix, key) = id AS read
FROM (VALUES
	('order_9Itn98GEdjaGwASg', 0, 'order', :key),
	('u_AF9KtAZ9NcOIF7hF', -1, 'u', '\x3bafbf08882a2d10133093a1b8433f50'),
	('EYXka7uGB1VvG94x', 1, '', '\x4dff4ea340f0a823f15d3f4f01ab62eae0e5da579ccb851f8db9dfe84c58b2b3'),
	('line_item_6WwgFR7Fcvkkm44t', 9223372036854775807, 'line_item',
		'\x40b244112641dd78dd4f93b6c9190dd46e0099194d5a44257b7efad6ef9ff4683da1eda0244448cb343aa688f5d3efd7314dafe580ac0bcbf115aeca9e8dc114')
) AS known (token, id, prefix, key);

-- Seeded values of every magnitude come back, and have tokens of one width.
SELECT count(*) FILTER (WHERE snowflake_unmask(snowflake_mask(id, :key), :key) = id) AS masks,
	count(*) FILTER (WHERE snowflake_from_token(token, 'order', :key) = id) AS tokens,
	count(*) FILTER (WHERE token ~ '^order_[0-9A-Za-z]{16}$') AS well_formed
FROM generate_series(1, 2000) AS seed, LATERAL (SELECT hashint4extended(seed, 1) >> (seed % 64)) AS ids (id),
	snowflake_to_token(id, 'order', :key) AS token;

-- One call site, where only the prefix or only the key changes between rows.
SELECT count(DISTINCT right(snowflake_to_token(1, prefix, key), 16)) AS distinct_tokens
FROM (VALUES ('a', :key), ('b', :key), ('bb', :key), ('b', :key || '\x01'), ('b', :key || '\x02')) AS cases (prefix, key);

-- What no key made with that prefix is NULL.
SELECT label, snowflake_from_token(token, 'order', :key) AS id
FROM (VALUES
	('spaces around it', E' order_9Itn98GEdjaGwASg\n'),
	('a typo in m', 'order_9Itn98GEdjbGwASg'),
	('a typo in the tag', 'order_9Itn98GEdjaGwASh'),
	('upper case', 'ORDER_9Itn98GEdjaGwASg'),
	('too short', 'order_9Itn98GEdjaGwAS'),
	('too long', 'order_9Itn98GEdjaGwASg0'),
	('no prefix', '9Itn98GEdjaGwASg'),
	('no digits', 'order'),
	('m plus 2^64', 'order_VHa4j9MOvHqGwASg'),
	('another table', snowflake_to_token(0, 'user', :key)),
	('another table, renamed', replace(snowflake_to_token(0, 'user', :key), 'user', 'order')),
	('another key', snowflake_to_token(0, 'order', :other_key)),
	('a file', 'favicon.ico'),
	('nothing', ''),
	('a document', repeat('order_', 1000))) AS cases (label, token);

-- Rotation: tokens of the old key and of the new one are both read.
SELECT snowflake_from_token(snowflake_to_token(id, 'order', key), 'order', :other_key, :key) AS id
FROM (VALUES (1, :key), (2, :other_key), (3, :key)) AS made (id, key);

-- A lookup by token is one index lookup, also in a generic plan.
CREATE TEMP TABLE orders AS SELECT generate_series(0::bigint, 999) AS id;
ALTER TABLE orders ADD PRIMARY KEY (id);
ANALYZE orders;
PREPARE lookup (text, bytea) AS SELECT * FROM orders WHERE id = snowflake_from_token($1, 'order', $2);
SET plan_cache_mode = force_generic_plan;
EXPLAIN (COSTS OFF) EXECUTE lookup('order_9Itn98GEdjaGwASg', :key);
EXECUTE lookup('order_9Itn98GEdjaGwASg', :key);

-- Errors show no key, even one that was passed as the prefix.
SELECT snowflake_mask(1, 'secret-secret-secret');
SELECT snowflake_unmask(1, 'secret');
SELECT snowflake_to_token(1, 'order', 'fifteen-secrets');
SELECT snowflake_to_token(1, 'order', repeat('s', 65)::bytea);
SELECT snowflake_to_token(1, 'secret-secret-secret', 'order');
SELECT snowflake_to_token(1, repeat('a', 64), :key);
SELECT snowflake_to_token(1, 'order_', :key);
\echo :LAST_ERROR_SQLSTATE

-- Every key is checked, whichever of them the token needs.
SELECT snowflake_from_token('order_9Itn98GEdjaGwASg', 'order', :key, 'secret');
SELECT snowflake_from_token('order_9Itn98GEdjaGwASg', 'order', :key, NULL);
\echo :LAST_ERROR_SQLSTATE
SELECT snowflake_from_token('favicon.ico', 'order', VARIADIC '{}');
SELECT snowflake_from_token('favicon.ico', 'order', VARIADIC array_fill(:key, '{33}'));
SELECT snowflake_from_token('order_9Itn98GEdjaGwASg', 'order', VARIADIC array_fill(sha512(''), '{31}') || :key) AS last_of_32;
