/*
 * text_id_generate.c
 *		New TypeIDs and KSUIDs.
 */
#include "postgres.h"

#include "compat.h"

#include "engine/clock.h"
#include "format/ksuid.h"
#include "format/typeid.h"
#include "generate/uuid_generate.h"
#include "util/fmgr_util.h"
#include "util/random_pool.h"
#include "util/unix_time.h"

SQL_FUNCTION(idgen_typeid);
Datum
idgen_typeid(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "prefix");
	PG_RETURN_TEXT_P(
		typeid_write(prefix_from_datum(PG_GETARG_DATUM(0)), uuid_next_v7()));
}

SQL_FUNCTION(idgen_ksuid);
Datum
idgen_ksuid(PG_FUNCTION_ARGS)
{
	int64 now_ms = clock_now_ms();
	int64 seconds = now_ms / 1000 - KSUID_EPOCH;

	if (seconds < 0 || seconds > PG_UINT32_MAX)
		ereport(ERROR,
				errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("a KSUID cannot hold the time %s", unix_ms_to_cstring(now_ms)),
				errdetail("It holds times from May 2014 to June 2150."),
				errhint("Check the server's clock."));
	PG_RETURN_TEXT_P(
		ksuid_write(seconds, (Bits128){random_word(), random_word()}));
}
