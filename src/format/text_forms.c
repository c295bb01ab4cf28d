/*
 * text_forms.c
 *		64-bit and 128-bit IDs as base62, base32 and base64url.
 */
#include "postgres.h"

#include "compat.h"

#include "common/base64.h"
#include "utils/builtins.h"

#include "format/radix.h"
#include "util/input_text.h"

#define BASE64URL_ALPHABET BASE62_ALPHABET "-_"

/* Base64 of 16 bytes, with its padding. */
#define BASE64_SIZE 24

typedef enum IdSize
{
	ID_64_BITS,
	ID_128_BITS
} IdSize;

#define ID_BYTES(size) ((size) == ID_64_BITS ? 8 : 16)

typedef struct TextForm TextForm;

/* One text that is being read. */
typedef struct ParseInput
{
	const TextForm *form;
	IdSize size;
	const char *text; /* without surrounding spaces */
} ParseInput;

struct TextForm
{
	const char *name;
	int width[2]; /* by IdSize */
	char *(*write)(Bits128 id, IdSize size, int width);
	Bits128 (*read)(const ParseInput *reading, int width);
	const char *characters; /* for messages */
};

static void
report_syntax(const ParseInput *reading, const char *detail)
{
	const TextForm *form = reading->form;

	ereport(ERROR,
			errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("invalid %s text: \"%s\"",
				   form->name, clip_for_message(reading->text)),
			errdetail_internal("%s", detail),
			errhint("In %s, a %d-bit ID is %d characters from %s.",
					form->name, ID_BYTES(reading->size) * 8,
					form->width[reading->size], form->characters));
}

static void
check_digits(const ParseInput *reading, const char *digits,
			 const char *alphabet, int min_width, int max_width)
{
	const char *bad_character = find_bad_character(digits, alphabet);
	size_t length = strlen(digits);

	if (reading->text[0] == '\0')
		report_syntax(reading, "The text is empty.");
	if (bad_character != NULL)
		report_syntax(reading, bad_character);
	if (length < (size_t) min_width || length > (size_t) max_width)
		report_syntax(reading,
					  psprintf("The text is too %s: its length is %zu.",
							   length < (size_t) min_width ? "short" : "long",
							   length));
}

static Bits128
read_number(const ParseInput *reading, const char *digits, const char *alphabet)
{
	bool wide = reading->size == ID_128_BITS;
	Bits128 largest = {wide ? PG_UINT64_MAX : 0, PG_UINT64_MAX};
	Bits128 id;

	if (!radix_read(digits, alphabet, &id) || id.high > largest.high)
		ereport(ERROR,
				errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("%s text \"%s\" does not fit %d bits",
					   reading->form->name, clip_for_message(reading->text),
					   ID_BYTES(reading->size) * 8),
				errdetail("The largest value is \"%s\".",
						  radix_write(largest, alphabet, 1)),
				errhint("Check the text, and that its format is %s.",
						reading->form->name));
	return id;
}

static char *
write_base62(Bits128 id, IdSize size, int width)
{
	return radix_write(id, BASE62_ALPHABET, width);
}

static Bits128
read_base62(const ParseInput *reading, int width)
{
	check_digits(reading, reading->text, BASE62_ALPHABET, 1, width);
	return read_number(reading, reading->text, BASE62_ALPHABET);
}

static char *
write_base32(Bits128 id, IdSize size, int width)
{
	return radix_write(id, BASE32_ALPHABET, width);
}

/* Crockford's base32 forgives what people get wrong when they copy it. */
static Bits128
read_base32(const ParseInput *reading, int width)
{
	char *digits = pstrdup(reading->text);
	char *end = digits;

	for (const char *next = reading->text; *next != '\0'; next++)
	{
		char digit = (char) pg_ascii_toupper(*next);

		if (digit == 'I' || digit == 'L')
			*end++ = '1';
		else if (digit == 'O')
			*end++ = '0';
		else if (digit != '-')
			*end++ = digit;
	}
	*end = '\0';

	check_digits(reading, digits, BASE32_ALPHABET, width, width);
	return read_number(reading, digits, BASE32_ALPHABET);
}

static void
replace_character(char *text, char from, char to)
{
	while ((text = strchr(text, from)) != NULL)
		*text = to;
}

static char *
write_base64url(Bits128 id, IdSize size, int width)
{
	char bytes[UUID_LEN];
	char *result = palloc(BASE64_SIZE);

	bits_to_bytes(id, bytes);
	if (pg_b64_encode((void *) (bytes + UUID_LEN - ID_BYTES(size)),
					  ID_BYTES(size), result, BASE64_SIZE) < 0)
		elog(ERROR, "could not encode base64");
	result[width] = '\0';
	replace_character(result, '+', '-');
	replace_character(result, '/', '_');
	return result;
}

static Bits128
read_base64url(const ParseInput *reading, int width)
{
	const char *padding = reading->size == ID_64_BITS ? "=" : "==";
	char *digits = pstrdup(reading->text);
	char bytes[UUID_LEN] = {0};
	char *base64;
	Bits128 id;

	/* We write no padding, but many libraries do. */
	if (strlen(digits) > (size_t) width && strcmp(digits + width, padding) == 0)
		digits[width] = '\0';
	check_digits(reading, digits, BASE64URL_ALPHABET, width, width);

	base64 = psprintf("%s%s", digits, padding);
	replace_character(base64, '-', '+');
	replace_character(base64, '_', '/');
	if (pg_b64_decode(base64, (int) strlen(base64),
					  (void *) (bytes + UUID_LEN - ID_BYTES(reading->size)),
					  ID_BYTES(reading->size)) < 0)
		elog(ERROR, "could not decode base64");
	id = bits_from_bytes(bytes);

	/* Otherwise several texts would name one ID. */
	if (strcmp(write_base64url(id, reading->size, width), digits) != 0)
		report_syntax(reading,
					  "The last character sets bits beyond the end of the ID.");
	return id;
}

static const TextForm forms[] = {
	{"base62", {11, 22}, write_base62, read_base62, "0-9, A-Z and a-z"},
	{"base32", {13, 26}, write_base32, read_base32, "0-9 and A-Z except U"},
	{"base64url",
	 {11, 22},
	 write_base64url,
	 read_base64url,
	 "A-Z, a-z, 0-9, \"-\" and \"_\""},
};

static const TextForm *
find_form(Datum format)
{
	const char *name = input_from_datum(format).text;

	for (size_t i = 0; i < lengthof(forms); i++)
		if (pg_strcasecmp(name, forms[i].name) == 0)
			return &forms[i];

	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown text format \"%s\"", clip_for_message(name)),
			errdetail("The formats are base62, base32 and base64url."),
			errhint("For a ULID or a TSID, use base32."));
}

static text *
id_to_text(Bits128 id, IdSize size, Datum format)
{
	const TextForm *form = find_form(format);

	return cstring_to_text(form->write(id, size, form->width[size]));
}

static Bits128
id_from_text(InputText input, IdSize size, Datum format)
{
	const TextForm *form = find_form(format);
	ParseInput reading = {form, size, input.text};

	if (input.too_long != NULL)
		report_syntax(&reading, input.too_long);
	return form->read(&reading, form->width[size]);
}

SQL_FUNCTION(idgen_snowflake_to_text);
Datum
idgen_snowflake_to_text(PG_FUNCTION_ARGS)
{
	Bits128 id = {0, (uint64) PG_GETARG_INT64(0)};

	PG_RETURN_TEXT_P(id_to_text(id, ID_64_BITS, PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(idgen_snowflake_from_text);
Datum
idgen_snowflake_from_text(PG_FUNCTION_ARGS)
{
	Bits128 id = id_from_text(PG_GETARG_INPUT(0), ID_64_BITS, PG_GETARG_DATUM(1));

	PG_RETURN_INT64((int64) id.low);
}

SQL_FUNCTION(idgen_uuid_to_text);
Datum
idgen_uuid_to_text(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(
		id_to_text(PG_GETARG_BITS(0), ID_128_BITS, PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(idgen_uuid_from_text);
Datum
idgen_uuid_from_text(PG_FUNCTION_ARGS)
{
	PG_RETURN_BITS(
		id_from_text(PG_GETARG_INPUT(0), ID_128_BITS, PG_GETARG_DATUM(1)));
}
