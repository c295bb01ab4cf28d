/*
 * uuid_parse.c
 *		Reading a UUID as other systems write it.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/builtins.h"

#include "format/uuid/uuid_parse.h"
#include "util/input_text.h"

#define URN_PREFIX "urn:uuid:"

/*
 * Nobody leaves out just a few zeros on purpose.  Short groups with more digits
 * than this are a UUID that was copied badly.
 */
#define MAX_SHORT_DIGITS 20

static const char *
without_braces(const char *text)
{
	size_t length = strlen(text);

	if (text[0] == '{' && text[length - 1] == '}')
		return pnstrdup(text + 1, length - 2);
	return text;
}

static Bits128
bits_from_hex(const char *digits)
{
	char bytes[UUID_LEN];

	hex_decode(digits, UUID_DIGITS, bytes);
	return bits_from_bytes(bytes);
}

/*
 * Reads what uuid_in reads: 32 digits, with a hyphen allowed after any four and
 * braces around them.  That function cannot fail softly before PostgreSQL 16.
 */
bool
uuid_read_standard(const char *text, Bits128 *uuid)
{
	char digits[UUID_DIGITS];

	text = without_braces(text);
	for (int i = 0; i < UUID_DIGITS; i++)
	{
		if (i > 0 && i % 4 == 0 && *text == '-')
			text++;
		if (!isxdigit((unsigned char) *text))
			return false;
		digits[i] = *text++;
	}
	*uuid = bits_from_hex(digits);
	return *text == '\0';
}

/*
 * Reads five groups that may lack leading zeros, as Java does; but Java also
 * cuts a long group short.  Returns what is wrong with the text, or NULL.
 */
static const char *
read_short_groups(const char *text, Bits128 *uuid)
{
	static const size_t widths[] = {8, 4, 4, 4, 12};
	const char *bad_character = find_bad_character(text, HEX_DIGITS "-");
	char digits[UUID_DIGITS];
	char *group_end = digits;
	size_t total = 0;

	if (*text == '\0')
		return "The text is empty.";
	if (bad_character != NULL)
		return bad_character;

	memset(digits, '0', sizeof(digits));
	for (size_t i = 0; i < lengthof(widths); i++)
	{
		size_t length = strspn(text, HEX_DIGITS);

		if (text[length] != (i + 1 < lengthof(widths) ? '-' : '\0'))
			return "The text has neither 32 digits nor five groups.";
		if (length == 0 || length > widths[i])
			return psprintf("Group %zu has %zu digits, and must have 1 to %zu.",
							i + 1, length, widths[i]);
		group_end += widths[i];
		memcpy(group_end - length, text, length);
		text += length + 1;
		total += length;
	}
	if (total > MAX_SHORT_DIGITS)
		return psprintf("The text has only %zu of %d digits.", total, UUID_DIGITS);
	*uuid = bits_from_hex(digits);
	return NULL;
}

SQL_FUNCTION(idgen_uuid_parse);
Datum
idgen_uuid_parse(PG_FUNCTION_ARGS)
{
	InputText input = PG_GETARG_INPUT(0);
	const char *text = input.text;
	const char *problem = input.too_long;
	Bits128 uuid = {0, 0};

	if (pg_strncasecmp(text, URN_PREFIX, strlen(URN_PREFIX)) == 0)
		text += strlen(URN_PREFIX);

	if (problem == NULL && uuid_read_standard(text, &uuid))
		PG_RETURN_BITS(uuid);

	if (problem == NULL)
		problem = read_short_groups(without_braces(text), &uuid);
	if (problem != NULL)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid UUID: \"%s\"", clip_for_message(input.text)),
				errdetail_internal("%s", problem),
				errhint("A UUID is 32 hex digits in groups of 8-4-4-4-12. For a ULID, use uuid_from_text()."));
	PG_RETURN_BITS(uuid);
}
