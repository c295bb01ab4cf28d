/*
 * mask.c
 *		Hiding a bigint by encrypting it to another bigint.
 */
#include "postgres.h"

#include "compat.h"

#include "format/speck.h"
#include "util/input_text.h"

/* Expanding a key costs about as much as using it, so it is not cached. */
static void
expand_key_argument(Datum argument, SpeckKey *key)
{
	size_t size = input_size(argument);
	bytea *bytes;

	if (size != SPECK_KEY_BYTES)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid key for masking"),
				errdetail("The key has %zu bytes, and must have %d.", size, SPECK_KEY_BYTES),
				errhint("Write the key as \\x and 32 hex digits."));
	bytes = DatumGetByteaPP(argument);
	speck_expand_key((const uint8 *) VARDATA_ANY(bytes), key);
}

SQL_FUNCTION(idgen_snowflake_mask);
Datum
idgen_snowflake_mask(PG_FUNCTION_ARGS)
{
	SpeckKey key;

	expand_key_argument(PG_GETARG_DATUM(1), &key);
	PG_RETURN_INT64((int64) speck_encrypt(&key, PG_GETARG_INT64(0)));
}

SQL_FUNCTION(idgen_snowflake_unmask);
Datum
idgen_snowflake_unmask(PG_FUNCTION_ARGS)
{
	SpeckKey key;

	expand_key_argument(PG_GETARG_DATUM(1), &key);
	PG_RETURN_INT64((int64) speck_decrypt(&key, PG_GETARG_INT64(0)));
}
