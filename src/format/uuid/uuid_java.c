/*
 * uuid_java.c
 *		A UUID as java.util.UUID sees it: two signed 64-bit numbers.
 */
#include "postgres.h"

#include "compat.h"

#include "format/bits128.h"

SQL_FUNCTION(idgen_uuid_from_bits);
Datum
idgen_uuid_from_bits(PG_FUNCTION_ARGS)
{
	Bits128 uuid = {PG_GETARG_INT64(0), PG_GETARG_INT64(1)};

	PG_RETURN_BITS(uuid);
}

SQL_FUNCTION(idgen_uuid_msb);
Datum
idgen_uuid_msb(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64((int64) PG_GETARG_BITS(0).high);
}

SQL_FUNCTION(idgen_uuid_lsb);
Datum
idgen_uuid_lsb(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64((int64) PG_GETARG_BITS(0).low);
}

SQL_FUNCTION(idgen_uuid_java_hash);
Datum
idgen_uuid_java_hash(PG_FUNCTION_ARGS)
{
	Bits128 uuid = PG_GETARG_BITS(0);
	uint64 folded = uuid.high ^ uuid.low;

	PG_RETURN_INT32((int32) (folded >> 32 ^ folded));
}

static int
compare_signed(uint64 a, uint64 b)
{
	return ((int64) a > (int64) b) - ((int64) a < (int64) b);
}

SQL_FUNCTION(idgen_uuid_java_compare);
Datum
idgen_uuid_java_compare(PG_FUNCTION_ARGS)
{
	Bits128 a = PG_GETARG_BITS(0);
	Bits128 b = PG_GETARG_BITS(1);

	PG_RETURN_INT32(a.high != b.high ? compare_signed(a.high, b.high)
									 : compare_signed(a.low, b.low));
}
