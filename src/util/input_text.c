/*
 * input_text.c
 *		Taking the text that users pass, and quoting it in errors.
 */
#include "postgres.h"

#include "compat.h"

#include "access/detoast.h"
#include "catalog/namespace.h"
#include "utils/builtins.h"

#include "util/input_text.h"

#define ELLIPSIS "..."

/* The bytes in a text, bytea or numeric, found without detoasting it. */
size_t
input_size(Datum value)
{
	return toast_raw_datum_size(value) - VARHDRSZ;
}

static char *
excerpt(const char *start, int length)
{
	return psprintf("%.*s" ELLIPSIS,
					pg_mbcliplen(start, length, MESSAGE_TEXT_BYTES), start);
}

const char *
clip_for_message(const char *text)
{
	size_t limit = MESSAGE_TEXT_BYTES + strlen(ELLIPSIS);
	size_t length = strnlen(text, limit + 1);

	return length <= limit ? text : excerpt(text, (int) length);
}

static InputText
oversized_input(char *text, size_t size)
{
	return (InputText){text, size,
					   psprintf("The text is too long: its length is %zu.", size)};
}

/* Keeps the spaces around the text. */
InputText
input_verbatim(Datum value)
{
	const text *stored = (const text *) DatumGetPointer(value);
	size_t size = input_size(value);

	if (size <= MAX_INPUT_BYTES)
		return (InputText){text_to_cstring(stored), size, NULL};

	/* Even a slice of a compressed value may fetch all of it, so quote none. */
	if (VARATT_IS_EXTENDED(stored))
		return oversized_input(pstrdup(ELLIPSIS), size);
	return oversized_input(excerpt(VARDATA_ANY(stored), MAX_INPUT_BYTES), size);
}

InputText
input_from_datum(Datum value)
{
	InputText input = input_verbatim(value);

	if (input.too_long == NULL)
		input.text = trim_spaces(input.text);
	return input;
}

InputText
input_from_cstring(const char *value)
{
	size_t size = strlen(value);

	if (size <= MAX_INPUT_BYTES)
		return (InputText){trim_spaces(pstrdup(value)), size, NULL};
	return oversized_input(excerpt(value, MAX_INPUT_BYTES), size);
}

/* The position of a word in a list, or that of the NULL which ends the list. */
int
find_word(const char *const *words, const char *text)
{
	int position = 0;

	while (words[position] != NULL && pg_strcasecmp(words[position], text) != 0)
		position++;
	return position;
}

/* The usual conversions throw an error for a character that Unicode lacks. */
static pg_wchar
convert_to_code_point(const char *character, int length)
{
	int encoding = GetDatabaseEncoding();
	Oid conversion = FindDefaultConversionProc(encoding, PG_UTF8);
	unsigned char utf8[MAX_MULTIBYTE_CHAR_LEN * MAX_CONVERSION_GROWTH + 1] = {0};

	if (OidIsValid(conversion))
		pg_do_encoding_conversion_buf(conversion, encoding, PG_UTF8,
									  (unsigned char *) character, length, utf8,
									  sizeof(utf8), true);
	return utf8_to_unicode(utf8);
}

/* SQL_ASCII says nothing about its upper half, which today is mostly UTF-8. */
InputCharacter
first_character(const char *text)
{
	int encoding = GetDatabaseEncoding();
	int length;

	if (!IS_HIGHBIT_SET(*text))
		return (InputCharacter){1, (unsigned char) *text};

	if (encoding == PG_SQL_ASCII)
		encoding = PG_UTF8;
	length = pg_encoding_verifymbchar(encoding, text,
									  (int) strnlen(text, MAX_MULTIBYTE_CHAR_LEN));
	if (length < 0)
		return (InputCharacter){1, 0};
	if (encoding == PG_UTF8)
		return (InputCharacter){length,
								utf8_to_unicode((const unsigned char *) text)};
	return (InputCharacter){length, convert_to_code_point(text, length)};
}

/* Printed, these would break the message's line or steer a terminal. */
static bool
is_control(pg_wchar code_point)
{
	return code_point < 0x20 || (code_point >= 0x7F && code_point <= 0x9F);
}

/*
 * The first character of a text, for a message that goes on from "The".  Only
 * its code point tells an invisible character, or a look-alike, for what it is.
 */
const char *
describe_character(const char *text)
{
	InputCharacter character = first_character(text);

	if (character.code_point == 0)
		return psprintf("byte 0x%02X", (unsigned char) *text);
	if (is_control(character.code_point))
		return psprintf("character U+%04X", character.code_point);
	return psprintf("character \"%.*s\" (U+%04X)", character.length, text,
					character.code_point);
}

/* A DETAIL that names the first character not in "allowed", or NULL. */
const char *
find_bad_character(const char *text, const char *allowed)
{
	const char *bad = text + strspn(text, allowed);

	if (*bad == '\0')
		return NULL;
	return psprintf("The %s is not allowed.", describe_character(bad));
}
