
# Both kinds of conversion leave a schema that is as if it had had Snowflake keys
# from the start, with the same rows. Cancelling leaves it as it was.

use strict;
use warnings;

use Conversion qw(create_before create_after schema_of rows_of steps_of online_line cancel_line gexec);
use IdgenNode;
use Test::More;

my $node = IdgenNode->create('main', conf => "fsync = off\nwal_level = logical\nallow_in_place_tablespaces = on");
my $major = $node->major;

$node->sql(q{CREATE ROLE author; CREATE ROLE reader; CREATE ROLE deputy; CREATE TABLESPACE spare LOCATION ''});

my $shop = <<'SQL';
CREATE TABLE users (
	id <serial> PRIMARY KEY CONSTRAINT positive CHECK (id > 0), invited_by <integer> REFERENCES users ON UPDATE CASCADE,
	tenant int NOT NULL DEFAULT 1, name text, touched int NOT NULL DEFAULT 0,
	CONSTRAINT in_tenant UNIQUE (tenant, id) WITH (fillfactor = 80) USING INDEX TABLESPACE spare,
	CONSTRAINT invited_earlier CHECK (invited_by < id), UNIQUE (name) INCLUDE (id));
CREATE TABLE profiles (user_id bigint PRIMARY KEY REFERENCES users, name text);
CREATE TABLE photos (user_id <smallint> NOT NULL DEFAULT 1 REFERENCES profiles, n int, PRIMARY KEY (n, user_id));
CREATE TABLE "Odd; %s 'name'" ("User ""%I"" ü" <integer>, tenant int,
	a_name_so_long_that_no_prefix_could_be_put_before_it_any_more <integer>,
	CONSTRAINT "Odd key" FOREIGN KEY (tenant, "User ""%I"" ü") REFERENCES users (tenant, id)
		MATCH FULL ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE empty (user_id <integer> REFERENCES users);
CREATE SEQUENCE counter OWNED BY empty.user_id;

INSERT INTO users (id, invited_by, name) SELECT n, nullif(n / 2, 0), 'user ' || n FROM generate_series(1, 500) AS n;
INSERT INTO profiles SELECT id, name FROM users;
INSERT INTO photos SELECT id, 1 FROM users;
INSERT INTO "Odd; %s 'name'" VALUES (1, 1, 9999), (NULL, NULL, NULL);
ALTER TABLE "Odd; %s 'name'" ADD CONSTRAINT never_validated
	FOREIGN KEY (a_name_so_long_that_no_prefix_could_be_put_before_it_any_more) REFERENCES users NOT VALID;

CREATE INDEX by_inviter ON users (invited_by DESC NULLS LAST) WHERE invited_by > 5 AND name <> 'id';
CREATE INDEX by_next ON users ((id + 1), lower(name));
CREATE INDEX by_hash ON "Odd; %s 'name'" USING hash ("User ""%I"" ü");
ALTER TABLE photos REPLICA IDENTITY USING INDEX photos_pkey, CLUSTER ON photos_pkey;
ALTER TABLE users ALTER id SET STATISTICS 500, ALTER invited_by SET (n_distinct = -0.5);
CREATE STATISTICS pairs ON id, invited_by FROM users;

CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.touched := NEW.touched + 1; RETURN NEW; END';
CREATE FUNCTION nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER touch BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION touch();
CREATE TRIGGER moved AFTER UPDATE OF id ON users FOR EACH ROW WHEN (OLD.id <> NEW.id) EXECUTE FUNCTION nothing('why');
CREATE CONSTRAINT TRIGGER late AFTER UPDATE OF user_id ON photos DEFERRABLE FOR EACH ROW EXECUTE FUNCTION nothing();
ALTER TABLE users DISABLE TRIGGER moved;

CREATE VIEW named WITH (security_barrier) AS SELECT id, name, tenant FROM users WHERE name IS NOT NULL WITH LOCAL CHECK OPTION;
CREATE VIEW names AS SELECT name FROM named;
CREATE VIEW counted AS SELECT u.id, u.name, count(n) FROM users u JOIN photos ON user_id = u.id JOIN names USING (name) GROUP BY u.id;
CREATE TRIGGER ignore INSTEAD OF INSERT ON counted FOR EACH ROW EXECUTE FUNCTION nothing();
ALTER VIEW named ALTER name SET DEFAULT 'nobody';
ALTER VIEW named OWNER TO author;
GRANT SELECT, UPDATE (name) ON named TO deputy WITH GRANT OPTION;
SET ROLE deputy; GRANT SELECT ON named TO reader; RESET ROLE;
REVOKE DELETE ON named FROM author;
GRANT SELECT (id), UPDATE (invited_by) ON users TO reader;
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC;

ALTER TABLE users ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON users AS RESTRICTIVE FOR UPDATE TO reader, deputy USING (id > 10) WITH CHECK (invited_by IS NOT NULL);
CREATE POLICY visible ON profiles USING (name IN (TABLE names));

COMMENT ON COLUMN users.id IS 'the key''s comment';
COMMENT ON COLUMN named.id IS 'b';
COMMENT ON VIEW named IS 'c';
COMMENT ON INDEX by_next IS 'd';
COMMENT ON CONSTRAINT users_pkey ON users IS 'e';
COMMENT ON CONSTRAINT positive ON users IS 'f';
COMMENT ON CONSTRAINT "Odd key" ON "Odd; %s 'name'" IS 'g';
COMMENT ON POLICY own ON users IS 'h';
COMMENT ON TRIGGER moved ON users IS 'i';
COMMENT ON STATISTICS pairs IS 'j';
SQL
$shop .= 'CREATE PUBLICATION recent FOR TABLE users (id, invited_by) WHERE (id > 100);' if $major >= 15;

my $partitioned = <<'SQL';
CREATE TABLE users (id <identity>, region int NOT NULL, parent <integer> CHECK (parent <> 0), PRIMARY KEY (id, region))
	PARTITION BY LIST (region);
CREATE TABLE users_1 PARTITION OF users FOR VALUES IN (1);
CREATE TABLE users_rest PARTITION OF users DEFAULT PARTITION BY HASH (region);
CREATE TABLE users_rest_0 PARTITION OF users_rest FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE users_2 (parent <integer> CONSTRAINT users_parent_check CHECK (parent <> 0), region int NOT NULL, id <key>);
ALTER TABLE users ATTACH PARTITION users_2 FOR VALUES IN (2);
ALTER TABLE users ADD CONSTRAINT to_parent FOREIGN KEY (parent, region) REFERENCES users;
CREATE INDEX by_parent ON users (parent) WITH (fillfactor = 70);
CREATE INDEX only_here ON users_1 (id) WHERE parent IS NULL;

CREATE TABLE notes (user_id <integer>, region int, kind int,
	CONSTRAINT about FOREIGN KEY (user_id, region) REFERENCES users ON DELETE CASCADE) PARTITION BY LIST (kind);
CREATE TABLE notes_1 PARTITION OF notes (user_id NOT NULL, CHECK (user_id > 0)) FOR VALUES IN (1);
CREATE TABLE notes_2 PARTITION OF notes DEFAULT;
CREATE TABLE unused (user_id <integer>, region int, FOREIGN KEY (user_id, region) REFERENCES users) PARTITION BY LIST (region);
COMMENT ON CONSTRAINT about ON notes IS 'a';

INSERT INTO users SELECT n, n % 3, CASE WHEN n > 3 THEN n - 3 END FROM generate_series(1, 300) AS n;
INSERT INTO notes SELECT id, region, id % 2 FROM users;

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
CREATE TRIGGER frozen BEFORE UPDATE ON users FOR EACH ROW WHEN (OLD.id > 0) EXECUTE FUNCTION refuse();
ALTER TABLE users_1 DISABLE TRIGGER frozen;
CREATE VIEW first_region AS SELECT id FROM users_1;
SQL

# Foreign keys that ALTER COLUMN TYPE cannot rebuild.
my $pinned = <<'SQL';
CREATE TABLE users (id <serial>, region int, name text, UNIQUE (id, region), UNIQUE (name, region) INCLUDE (id))
	PARTITION BY LIST (region);
CREATE TABLE users_1 PARTITION OF users DEFAULT;
CREATE TABLE pins (user_id <integer>, region int, name text,
	FOREIGN KEY (user_id, region) REFERENCES users_1 (id, region), FOREIGN KEY (name, region) REFERENCES users (name, region));
SQL

# Columns whose names are also other words in the definitions that PostgreSQL prints.
my $words = <<'SQL';
CREATE TABLE users (id <serial> PRIMARY KEY);
CREATE TABLE words (year <integer> REFERENCES users, zone <integer> REFERENCES users, hash <integer> REFERENCES users,
	varying <integer> REFERENCES users, abs <integer> REFERENCES users, text <integer> REFERENCES users, at timestamp,
	CHECK (year > 0 AND extract(year FROM at) > 2000), CHECK (zone > 0 AND at > '2000-01-01'::timestamp(0)),
	CHECK (varying::varchar <> 'varying'), CHECK (abs(abs) > 0 AND text::text <> 'text'));
CREATE INDEX by_hash ON words USING hash (hash);
CREATE INDEX by_year ON words (year, extract(year FROM at)) WHERE zone > 0 AND at > '2000-01-01';
INSERT INTO users VALUES (1);
INSERT INTO words VALUES (1, 1, 1, 1, 1, 1, '2025-01-01');
SQL

my @cases = (
	[ words => $words, 'INSERT INTO users DEFAULT VALUES', 'online' ],
	[ shop => $shop, 'INSERT INTO users DEFAULT VALUES', 'locked', 'online' ],
	[ partitioned => $partitioned, 'INSERT INTO users (region) VALUES (2)', 'locked', 'online' ],
	[ pinned => $pinned, 'INSERT INTO users DEFAULT VALUES', 'online' ]);

for my $case (@cases)
{
	my ($name, $schema, $insert, @ways) = @$case;
	my $expected = schema_of($node, create_after($node, "${name}_expected", $schema), any_order => 1);

	for my $way (@ways)
	{
		my $db = create_before($node, "${name}_$way", $schema);
		my %where = (db => $db, options => '-c idgen_convert.subscribers_ready=on');
		my ($before, $rows) = (schema_of($node, $db), rows_of($node, $db));

		if ($way eq 'locked')
		{
			is($node->error_of(q{SELECT snowflake_convert('users', 'id', dry_run => false)}, %where), '', "$name: it converts");
		}
		else
		{
			gexec($node, online_line(q{'users', 'id'}) =~ s/ORDER/WHERE phase IN ('prepare', 'fill', 'index') ORDER/r, %where);
			isnt($node->sql(q{SELECT count(*) FROM pg_class WHERE relname ~ '^idgen_convert_[0-9a-f]{16}'}, %where),
				0, "$name: it gets as far as the indexes");
			is(gexec($node, cancel_line(q{'users', 'id'}), %where), '', "$name: it can be cancelled");
			is_deeply(schema_of($node, $db), $before, "$name: which leaves the schema as it was");

			is(gexec($node, online_line(q{'users', 'id', batch_size => 100}), %where), '', "$name: it converts online");
			is(steps_of($node, online_line(q{'users', 'id'}), %where), 0, "$name: and has no steps left");
		}

		# On PostgreSQL 18, ALTER COLUMN TYPE names a partition's NOT NULL after its parent's.
		my $renamed = $way eq 'locked' ? qr/CONSTRAINT \w+_not_null / : qr/(?!)/;
		is_deeply(
			[ map { s/$renamed//r } @{ schema_of($node, $db, any_order => 1) } ],
			[ map { s/$renamed//r } @$expected ],
			"$name, $way: the schema is as if made with Snowflake keys");
		is(rows_of($node, $db), $rows, "$name, $way: the rows are the same");
		is($node->sql("$insert RETURNING snowflake_worker(id)", %where), 1, "$name, $way: a new row gets a Snowflake ID");
	}
}

done_testing();
