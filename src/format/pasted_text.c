/*
 * pasted_text.c
 *		Reducing pasted text to plain ASCII, so that idgen_inspect can search it.
 *
 * This is in C because SQL can name a Unicode character only in a database whose
 * encoding has it.
 */
#include "postgres.h"

#include "compat.h"

#include "lib/stringinfo.h"
#include "utils/builtins.h"

#include "format/uuid/uuid_parse.h"
#include "util/input_text.h"

/* Stands for a character that separates words, and means nothing more. */
#define SEPARATOR '|'

/* Results of plain_character() that are not characters. */
#define DROP '\0'
#define KEEP '\1'
#define ELLIPSIS '\2'

#define FULLWIDTH_FIRST 0xFF01
#define FULLWIDTH_LAST 0xFF5E

/* Unicode puts each script's ten digits in order, after these zeros. */
static const pg_wchar zeros[] = {0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66,
								 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6, 0x0D66,
								 0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090,
								 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90,
								 0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0,
								 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0};

/* The first range that holds a code point counts. */
static const struct
{
	pg_wchar first;
	pg_wchar last;
	char plain;
} ranges[] = {
	/* Invisible: soft hyphens, joiners, direction marks and the like. */
	{0x00AD, 0x00AD, DROP},
	{0x061C, 0x061C, DROP},
	{0x200B, 0x200F, DROP},
	{0x202A, 0x202E, DROP},
	{0x2060, 0x2069, DROP},
	{0xFE00, 0xFE0F, DROP},
	{0xFEFF, 0xFEFF, DROP},

	/* What some locale writes within a number, or an editor makes of a hyphen. */
	{0x00A0, 0x00A0, ' '},
	{0x2000, 0x200A, ' '},
	{0x202F, 0x202F, ' '},
	{0x205F, 0x205F, ' '},
	{0x3000, 0x3000, ' '},
	{0x02BC, 0x02BC, '\''},
	{0x2018, 0x2019, '\''},
	{0x060C, 0x060C, ','},
	{0x066C, 0x066C, ','},
	{0x066B, 0x066B, '.'},
	{0x00D7, 0x00D7, '*'},
	{0x2010, 0x2015, '-'},
	{0x2212, 0x2212, '-'},

	/* What marks a text as cut short. */
	{0x2026, 0x2026, ELLIPSIS},

	/*
	 * Latin, Greek and Cyrillic letters stay part of their word.  An ID with
	 * one of them is damaged, and its pieces must not be read as other IDs.
	 */
	{0x00C0, 0x052F, KEEP},
};

static char
plain_character(pg_wchar code_point)
{
	if (code_point > 0 && code_point < 0x80)
		return (char) (code_point < ' ' ? '\n' : code_point);
	if (code_point >= FULLWIDTH_FIRST && code_point <= FULLWIDTH_LAST)
		return (char) (code_point - FULLWIDTH_FIRST + '!');

	for (size_t i = 0; i < lengthof(zeros); i++)
		if (code_point >= zeros[i] && code_point <= zeros[i] + 9)
			return (char) (code_point - zeros[i] + '0');
	for (size_t i = 0; i < lengthof(ranges); i++)
		if (code_point >= ranges[i].first && code_point <= ranges[i].last)
			return ranges[i].plain;
	return SEPARATOR;
}

/* The number in the first "width" characters, or 0 unless they are hex digits. */
static pg_wchar
read_hex(const char *text, size_t width)
{
	char *digits = pnstrdup(text, width);

	return strspn(digits, HEX_DIGITS) == width ? strtoul(digits, NULL, 16) : 0;
}

/*
 * If the text begins with an escape of JSON, source code, HTML, a terminal or a
 * URL, sets *plain and returns the escape's length.  Otherwise returns 0.
 */
static int
read_escape(const char *text, bool in_url, char *plain)
{
	if (text[0] == '\\' && text[1] != '\0' && strchr("nrt", text[1]) != NULL)
	{
		*plain = '\n';
		return 2;
	}
	if (text[0] == '\\' && text[1] == '/')
	{
		*plain = '/';
		return 2;
	}
	if (strncmp(text, "&nbsp;", 6) == 0)
	{
		*plain = ' ';
		return 6;
	}
	if (text[0] == '\\' && text[1] == 'u' && read_hex(text + 2, 4) != 0)
	{
		*plain = plain_character(read_hex(text + 2, 4));
		if (*plain == KEEP)
			*plain = SEPARATOR;
		return 6;
	}
	if (text[0] == '\033' && text[1] == '[')
	{
		int length = 2 + (int) strspn(text + 2, "0123456789;");

		*plain = SEPARATOR;
		return length + (text[length] == 'm');
	}

	/* Elsewhere a percent sign may come just before an ID, as it does in LIKE. */
	if (in_url && text[0] == '%' && read_hex(text + 1, 2) != 0)
	{
		pg_wchar byte = read_hex(text + 1, 2);

		*plain = plain_character(byte < 0x80 ? byte : 0);
		return 3;
	}
	return 0;
}

/* NULL for a text that is too long to be searched. */
SQL_FUNCTION(idgen_inspect_plain);
Datum
idgen_inspect_plain(PG_FUNCTION_ARGS)
{
	InputText input = PG_GETARG_INPUT(0);
	const char *next = input.text;
	bool in_url = false;
	StringInfoData result;

	if (input.too_long != NULL)
		PG_RETURN_NULL();

	initStringInfo(&result);
	while (*next != '\0')
	{
		char plain = DROP;
		int length = read_escape(next, in_url, &plain);

		if (length == 0)
		{
			InputCharacter character = first_character(next);

			length = character.length;
			plain = plain_character(character.code_point);
		}
		if (plain == KEEP)
			appendBinaryStringInfo(&result, next, length);
		else if (plain == ELLIPSIS)
			appendStringInfoString(&result, "...");
		else if (plain != DROP)
			appendStringInfoChar(&result, plain);

		if (strchr("/?&", *next) != NULL)
			in_url = true;
		else if (scanner_isspace(*next))
			in_url = false;
		next += length;
	}
	PG_RETURN_TEXT_P(cstring_to_text(result.data));
}

SQL_FUNCTION(idgen_describe_character);
Datum
idgen_describe_character(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(describe_character(PG_GETARG_INPUT(0).text)));
}
