/*
 * text_forms.c
 *		64-bit and 128-bit IDs as base62, base32, base64url, decimal and hex.
 */
#include "postgres.h"

#include "compat.h"

#include "common/base64.h"
#include "utils/builtins.h"

#include "format/radix.h"
#include "format/uuid/uuid_parse.h"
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
	bool quiet;		  /* is bad text to be refused without an error? */
} ParseInput;

struct TextForm
{
	const char *name;
	int width[2]; /* by IdSize; 0 where the form is not for that size */
	char *(*write)(Bits128 id, IdSize size, int width);

	/* Bad text is an error or, if reading->quiet, returns false. */
	bool (*read)(const ParseInput *reading, int width, Bits128 *id);
	const char *shape; /* for messages, where it follows the width */
};

static bool
refuse_syntax(const ParseInput *reading, const char *detail)
{
	const TextForm *form = reading->form;

	if (!reading->quiet)
		ereport(ERROR,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid %s text: \"%s\"",
					   form->name, clip_for_message(reading->text)),
				errdetail_internal("%s", detail),
				errhint("In %s, a %d-bit ID is %d %s.",
						form->name, ID_BYTES(reading->size) * 8,
						form->width[reading->size], form->shape));
	return false;
}

static bool
refuse_range(const ParseInput *reading, const char *limit, const char *value)
{
	if (!reading->quiet)
		ereport(ERROR,
				errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("%s text \"%s\" does not fit %d bits",
					   reading->form->name, clip_for_message(reading->text),
					   ID_BYTES(reading->size) * 8),
				errdetail("The %s value is \"%s\".", limit, value),
				errhint("Check the text, and that its format is %s.",
						reading->form->name));
	return false;
}

static bool
check_digits(const ParseInput *reading, const char *digits,
			 const char *alphabet, int min_width, int max_width)
{
	const char *bad_character = find_bad_character(digits, alphabet);
	size_t length = strlen(digits);

	if (reading->text[0] == '\0')
		return refuse_syntax(reading, "The text is empty.");
	if (bad_character != NULL)
		return refuse_syntax(reading, bad_character);
	if (length < (size_t) min_width || length > (size_t) max_width)
		return refuse_syntax(reading,
							 psprintf("The text is too %s: its length is %zu.",
									  length < (size_t) min_width ? "short" : "long",
									  length));
	return true;
}

static bool
read_number(const ParseInput *reading, const char *digits, const char *alphabet,
			Bits128 *id)
{
	bool wide = reading->size == ID_128_BITS;
	Bits128 largest = {wide ? PG_UINT64_MAX : 0, PG_UINT64_MAX};

	if (!radix_read(digits, alphabet, id) || id->high > largest.high)
		return refuse_range(reading, "largest", radix_write(largest, alphabet, 1));
	return true;
}

static char *
write_base62(Bits128 id, IdSize size, int width)
{
	return radix_write(id, BASE62_ALPHABET, width);
}

static bool
read_base62(const ParseInput *reading, int width, Bits128 *id)
{
	const char *problem = base62_length_problem(reading->text, width);

	if (!check_digits(reading, reading->text, BASE62_ALPHABET, 1, width))
		return false;
	if (problem != NULL)
		return refuse_syntax(reading, problem);
	return read_number(reading, reading->text, BASE62_ALPHABET, id);
}

static char *
write_base32(Bits128 id, IdSize size, int width)
{
	return radix_write(id, BASE32_ALPHABET, width);
}

/* Crockford's base32 forgives what people get wrong when they copy it. */
static bool
read_base32(const ParseInput *reading, int width, Bits128 *id)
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

	return check_digits(reading, digits, BASE32_ALPHABET, width, width) &&
		   read_number(reading, digits, BASE32_ALPHABET, id);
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

static bool
read_base64url(const ParseInput *reading, int width, Bits128 *id)
{
	const char *padding = reading->size == ID_64_BITS ? "=" : "==";
	char *digits = pstrdup(reading->text);
	char bytes[UUID_LEN] = {0};
	char *base64;

	/* We write no padding, but many libraries do. */
	if (strlen(digits) > (size_t) width && strcmp(digits + width, padding) == 0)
		digits[width] = '\0';
	if (!check_digits(reading, digits, BASE64URL_ALPHABET, width, width))
		return false;

	base64 = psprintf("%s%s", digits, padding);
	replace_character(base64, '-', '+');
	replace_character(base64, '_', '/');
	if (pg_b64_decode(base64, (int) strlen(base64),
					  (void *) (bytes + UUID_LEN - ID_BYTES(reading->size)),
					  ID_BYTES(reading->size)) < 0)
		elog(ERROR, "could not decode base64");
	*id = bits_from_bytes(bytes);

	/* Otherwise several texts would name one ID. */
	if (strcmp(write_base64url(*id, reading->size, width), digits) != 0)
		return refuse_syntax(reading,
							 "The last character sets bits beyond the end of the ID.");
	return true;
}

static char *
write_decimal(Bits128 id, IdSize size, int width)
{
	return psprintf(INT64_FORMAT, (int64) id.low);
}

/* int8in cannot fail softly before PostgreSQL 16, and from then on reads more. */
static bool
read_decimal(const ParseInput *reading, int width, Bits128 *id)
{
	bool negative = reading->text[0] == '-';
	const char *digits = reading->text + (negative || reading->text[0] == '+');
	uint64 limit = (uint64) PG_INT64_MAX + negative;

	if (!check_digits(reading, digits, DECIMAL_ALPHABET, 1, MAX_INPUT_BYTES))
		return false;
	if (!radix_read(digits, DECIMAL_ALPHABET, id) || id->high != 0 ||
		id->low > limit)
		return refuse_range(reading, negative ? "smallest" : "largest",
							psprintf(INT64_FORMAT, (int64) limit));
	if (negative)
		id->low = -id->low;
	return true;
}

static char *
write_hex(Bits128 id, IdSize size, int width)
{
	return DatumGetCString(DirectFunctionCall1(uuid_out, bits_to_datum(id)));
}

static bool
read_hex(const ParseInput *reading, int width, Bits128 *id)
{
	int digits = 0;

	if (uuid_read_standard(reading->text, id))
		return true;

	if (!check_digits(reading, reading->text, HEX_DIGITS "-{}", 1, MAX_INPUT_BYTES))
		return false;
	for (const char *next = reading->text; *next != '\0'; next++)
		digits += isxdigit((unsigned char) *next) != 0;
	return refuse_syntax(reading,
						 digits == width
							 ? "A hyphen or brace is out of place."
							 : psprintf("The text has %d digits.", digits));
}

/* clang-format off */
static const TextForm forms[] = {
	{"base62",    {11, 22}, write_base62,    read_base62,    "characters from 0-9, A-Z and a-z"},
	{"base32",    {13, 26}, write_base32,    read_base32,    "characters from 0-9 and A-Z except U"},
	{"base64url", {11, 22}, write_base64url, read_base64url, "characters from A-Z, a-z, 0-9, \"-\" and \"_\""},
	{"decimal",   {19, 0},  write_decimal,   read_decimal,   "digits or fewer, after an optional sign"},
	{"hex",       {0, 32},  write_hex,       read_hex,       "digits from 0-9 and a-f, with or without a UUID's hyphens"},
};
/* clang-format on */

static const TextForm *
find_form(Datum format, IdSize size)
{
	const char *name = input_from_datum(format).text;

	for (size_t i = 0; i < lengthof(forms); i++)
		if (forms[i].width[size] != 0 && pg_strcasecmp(name, forms[i].name) == 0)
			return &forms[i];

	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown text format \"%s\"", clip_for_message(name)),
			errdetail("The formats of a %d-bit ID are base62, base32, base64url and %s.",
					  ID_BYTES(size) * 8, size == ID_64_BITS ? "decimal" : "hex"),
			errhint("For a ULID or a TSID, use base32."));
}

static text *
id_to_text(Bits128 id, IdSize size, Datum format)
{
	const TextForm *form = find_form(format, size);

	return cstring_to_text(form->write(id, size, form->width[size]));
}

/* The body of the functions that take (input, format). */
static Datum
id_from_text(FunctionCallInfo fcinfo, IdSize size, bool quiet)
{
	const TextForm *form = find_form(PG_GETARG_DATUM(1), size);
	InputText input = PG_GETARG_INPUT(0);
	ParseInput reading = {form, size, input.text, quiet};
	Bits128 id = {0, 0};
	bool valid = input.too_long != NULL
					 ? refuse_syntax(&reading, input.too_long)
					 : form->read(&reading, form->width[size], &id);

	if (!valid)
		PG_RETURN_NULL();
	if (size == ID_64_BITS)
		PG_RETURN_INT64((int64) id.low);
	PG_RETURN_BITS(id);
}

SQL_FUNCTION(idgen_snowflake_to_text);
Datum
idgen_snowflake_to_text(PG_FUNCTION_ARGS)
{
	Bits128 id = {0, (uint64) PG_GETARG_INT64(0)};

	PG_RETURN_TEXT_P(id_to_text(id, ID_64_BITS, PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(idgen_uuid_to_text);
Datum
idgen_uuid_to_text(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(
		id_to_text(PG_GETARG_BITS(0), ID_128_BITS, PG_GETARG_DATUM(1)));
}

SQL_FUNCTION(idgen_snowflake_from_text);
Datum
idgen_snowflake_from_text(PG_FUNCTION_ARGS)
{
	return id_from_text(fcinfo, ID_64_BITS, false);
}

SQL_FUNCTION(idgen_snowflake_from_text_or_null);
Datum
idgen_snowflake_from_text_or_null(PG_FUNCTION_ARGS)
{
	return id_from_text(fcinfo, ID_64_BITS, true);
}

SQL_FUNCTION(idgen_uuid_from_text);
Datum
idgen_uuid_from_text(PG_FUNCTION_ARGS)
{
	return id_from_text(fcinfo, ID_128_BITS, false);
}

SQL_FUNCTION(idgen_uuid_from_text_or_null);
Datum
idgen_uuid_from_text_or_null(PG_FUNCTION_ARGS)
{
	return id_from_text(fcinfo, ID_128_BITS, true);
}
