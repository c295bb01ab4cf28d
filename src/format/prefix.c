/*
 * prefix.c
 *		The prefix that says what a TypeID or a token is of, as in "order_...".
 */
#include "postgres.h"

#include "compat.h"

#include "format/prefix.h"
#include "util/input_text.h"

static const char *
length_problem(size_t length)
{
	return psprintf("The prefix has %zu bytes, and can have at most %d.",
					length, MAX_PREFIX_BYTES);
}

/* Which rule of TypeID 0.3 the prefix breaks, as a DETAIL, or NULL. */
const char *
prefix_problem(Prefix prefix)
{
	if (prefix.length > MAX_PREFIX_BYTES)
		return length_problem(prefix.length);

	for (size_t i = 0; i < prefix.length; i++)
	{
		char character = prefix.start[i];

		if (character == '_' && (i == 0 || i == prefix.length - 1))
			return "The prefix begins or ends with an underscore.";
		if (character != '_' && (character < 'a' || character > 'z'))
			return psprintf("The %s is not allowed in a prefix.",
							describe_character(
								pnstrdup(prefix.start + i, prefix.length - i)));
	}
	return NULL;
}

/* The error does not quote the prefix, which may be a key in the wrong place. */
static void
report_prefix(const char *problem)
{
	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid prefix"),
			errdetail_internal("%s", problem),
			errhint("Use up to %d letters from a to z, with underscores only between them.", MAX_PREFIX_BYTES));
}

Prefix
prefix_from_datum(Datum value)
{
	Prefix prefix = {NULL, input_size(value)};
	const text *stored;
	const char *problem;

	if (prefix.length > MAX_PREFIX_BYTES)
		report_prefix(length_problem(prefix.length));

	stored = DatumGetTextPP(value);
	prefix.start = VARDATA_ANY(stored);
	problem = prefix_problem(prefix);
	if (problem != NULL)
		report_prefix(problem);
	return prefix;
}

/*
 * A new text of the prefix, an underscore unless the prefix is empty, and room
 * for "width" digits, which the caller writes at *digits.
 */
text *
prefixed_text(Prefix prefix, int width, char **digits)
{
	size_t size = VARHDRSZ + prefix.length + (prefix.length > 0) + width;
	text *result = palloc(size);

	SET_VARSIZE(result, size);
	memcpy(VARDATA(result), prefix.start, prefix.length);
	*digits = VARDATA(result) + prefix.length;
	if (prefix.length > 0)
		*(*digits)++ = '_';
	return result;
}
