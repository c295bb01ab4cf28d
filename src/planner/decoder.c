/*
 * decoder.c
 *		The functions that read a field of an ID, as the planner knows them.
 */
#include "postgres.h"

#include "access/transam.h"
#include "utils/lsyscache.h"

#include "planner/decoder.h"
#include "util/extension_lookup.h"

static const Decoder decoders[] = {
	{"snowflake_time", "idgen_snowflake_bound", FIELD_MASK(FIELD_TIME), false},
	{"snowflake_worker", NULL, FIELD_MASK(FIELD_WORKER), false},
	{"snowflake_sequence", NULL, FIELD_MASK(FIELD_SEQUENCE), false},
	{"snowflake_datacenter", NULL, FIELD_MASK(FIELD_DATACENTER), false},
	{"snowflake_decode", NULL, FIELD_MASK(NUM_FIELDS) - 1, false},
	{"flake_time", "idgen_flake_bound", 0, false},
	{"idgen_ulid_time", "idgen_uuid_bound", 0, false},
	{"uuid_v7_time", "idgen_uuid_bound", 0, true},
};

static bool
function_is_named(Oid function, const char *name)
{
	const char *actual = get_func_name(function);

	return actual != NULL && strcmp(actual, name) == 0;
}

/*
 * Returns NULL for any other function.  Anyone can use our names, but only a
 * superuser can give a function our support function.  The SQL of 1.0 has none,
 * so in a database that was not updated there is no decoder to recognize.
 */
const Decoder *
identify_decoder(Oid function)
{
	Oid support = get_func_support(function);

	if (!OidIsValid(support) ||
		!function_is_named(support, "idgen_decoder_support"))
		return NULL;
	for (size_t i = 0; i < lengthof(decoders); i++)
	{
		if (function_is_named(function, decoders[i].name))
			return &decoders[i];
	}
	return NULL;
}

bool
is_bound_function(Oid function)
{
	if (function < FirstNormalObjectId)
		return false;
	for (size_t i = 0; i < lengthof(decoders); i++)
	{
		if (decoders[i].bound_name != NULL &&
			function_is_named(function, decoders[i].bound_name))
			return is_idgen_c_function(function);
	}
	return false;
}
