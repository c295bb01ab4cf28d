
# Overloads of idgen's functions, as a role that can create in its schema could
# plant them. Each fails if it is ever called.

package LookAlikes;

use strict;
use warnings;

use Exporter 'import';

our @EXPORT_OK = qw($PLANT $CAPTURED plant_before_install);

# For each function of "model", and each argument in turn, an overload in
# "target" that takes another type there. One that could be mistaken for a
# function with default arguments is left out: it would only cause an error.
our $PLANT = <<'END';
	CREATE FUNCTION pg_temp.plant(model regnamespace, target regnamespace) RETURNS bigint LANGUAGE plpgsql AS $plant$
	DECLARE
		signature text;
		planted bigint := 0;
	BEGIN
		FOR signature IN
			WITH variants AS (
				SELECT DISTINCT proname, types[:position - 1] || other || types[position + 1:given] AS types
				FROM pg_proc, LATERAL (SELECT ARRAY(SELECT unnest(proargtypes::oid[])::regtype) AS types) AS declared,
					generate_series(pronargs - pronargdefaults, pronargs::integer) AS given, generate_series(1, given) AS position,
					unnest('{smallint, integer, bigint, numeric, float8, oid, regclass, regtype, name, text, varchar, uuid,
						timestamptz, timestamp, date, interval, boolean, bytea, text[], smallint[], int8range}'::regtype[]
						|| format('{%1$s.flake, %1$s.snowflake_layout}', model)::regtype[]) AS other
				WHERE pronamespace = model AND NOT 'internal'::regtype = ANY (types) AND NOT 'cstring'::regtype = ANY (types)
			)
			SELECT format('%s.%I(%s)', target, proname, array_to_string(types, ', '))
			FROM variants
			WHERE NOT EXISTS (SELECT FROM pg_type WHERE oid = ANY (types::oid[]) AND typtype = 'p')
				AND NOT EXISTS (
					SELECT FROM pg_proc AS real
					WHERE (real.proname, pronamespace) = (variants.proname, model)
						AND (ARRAY(SELECT unnest(proargtypes::oid[])::regtype))[:cardinality(types)] = types
						AND cardinality(types) >= pronargs - pronargdefaults)
		LOOP
			EXECUTE format('CREATE FUNCTION %s RETURNS bigint LANGUAGE plpgsql AS %L', signature,
				format('BEGIN RAISE %L; END', 'a look-alike ran: ' || signature));
			planted := planted + 1;
		END LOOP;
		RETURN planted;
	END $plant$;
END

# The objects that refer to a look-alike.
our $CAPTURED = <<'END';
	SELECT pg_describe_object(classid, objid, 0) || ' uses ' || pg_proc.oid::regprocedure
	FROM pg_depend JOIN pg_proc ON (refclassid, refobjid) = (pg_proc.tableoid, pg_proc.oid)
	WHERE prosrc ~ 'a look-alike ran'
END

# Fills a new schema "target" with the look-alikes that need no type of idgen's,
# and returns how many there were before the others went.
sub plant_before_install
{
	my ($node, $db) = @_;

	return $node->sql(
		"CREATE SCHEMA model; CREATE EXTENSION idgen SCHEMA model; $PLANT
		 CREATE SCHEMA target; SELECT pg_temp.plant('model', 'target');
		 DROP EXTENSION idgen CASCADE", db => $db);
}

1;
