/*
 * snowflake_serial.c
 *		The default of a converted key, which keeps lastval() right.
 *
 * lastval() reports on the sequence that the connection last drew from, and
 * setval() changes what it reports.  That is the only way that PostgreSQL
 * offers to set it, so one sequence of ours serves every converted column.
 */
#include "postgres.h"

#include "compat.h"

#include "catalog/pg_authid.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "util/extension_lookup.h"

extern Datum idgen_snowflake_nextval(PG_FUNCTION_ARGS);

static Oid
lastval_sequence(void)
{
	static Oid sequence = InvalidOid;
	char *name = OidIsValid(sequence) ? get_rel_name(sequence) : NULL;

	/* The extension may have been dropped and created again. */
	if (name == NULL || strcmp(name, "idgen_lastval") != 0)
		sequence = extension_relation("idgen_lastval");
	if (!OidIsValid(sequence))
		ereport(ERROR,
				errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("sequence idgen_lastval of extension \"idgen\" does not exist"),
				errhint("If it was renamed, give it its name back."));
	return sequence;
}

SQL_FUNCTION(idgen_snowflake_serial);
Datum
idgen_snowflake_serial(PG_FUNCTION_ARGS)
{
	Datum id = idgen_snowflake_nextval(fcinfo);
	Oid sequence = lastval_sequence();
	Oid user;
	int security_context;

	(void) nextval_internal(sequence, false);

	/* Nobody is granted the right to set it.  An abort restores the user. */
	GetUserIdAndSecContext(&user, &security_context);
	SetUserIdAndSecContext(BOOTSTRAP_SUPERUSERID,
						   security_context | SECURITY_LOCAL_USERID_CHANGE);
	DirectFunctionCall2(setval_oid, ObjectIdGetDatum(sequence), id);
	SetUserIdAndSecContext(user, security_context);
	return id;
}
