/*
 * registry_name.c
 *		Names of sequencers and nodes.
 *
 * Only ASCII letters are folded, so that servers agree whatever their locales.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"
#include "utils/formatting.h"

#include "cluster/registry_name.h"
#include "util/fmgr_util.h"
#include "util/input_text.h"

/*
 * The name as it is stored: trimmed, in lower case, and short enough.  Pass the
 * argument without detoasting it, so that a huge one is refused unread.
 */
char *
registry_name(const text *given)
{
	InputText name = input_from_datum(PointerGetDatum(given));
	size_t length = name.too_long ? name.size : strlen(name.text);

	if (length == 0 || length >= NAMEDATALEN)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid name for a sequencer or node"),
				errdetail("It is %zu bytes long.", length),
				errhint("Use a name of 1 to %d bytes.", NAMEDATALEN - 1));
	return asc_tolower(name.text, length);
}

SQL_FUNCTION(idgen_registry_name);
Datum
idgen_registry_name(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "name");
	PG_RETURN_TEXT_P(cstring_to_text(registry_name(PG_GETARG_RAW_VARLENA_P(0))));
}
