/*
 * pasted_text.c
 *		Reducing pasted text to plain ASCII, so that idgen_inspect can search it.
 *
 * This is in C because SQL can name a Unicode character only in a database
 * whose encoding has it.
 */
#include "postgres.h"

#include <ctype.h>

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
static const pg_wchar zeros[] = {0x0660,  0x06F0,  0x07C0,	0x0966,	 0x09E6,
								 0x0A66,  0x0AE6,  0x0B66,	0x0BE6,	 0x0C66,
								 0x0CE6,  0x0D66,  0x0DE6,	0x0E50,	 0x0ED0,
								 0x0F20,  0x1040,  0x1090,	0x17E0,	 0x1810,
								 0x1946,  0x19D0,  0x1A80,	0x1A90,	 0x1B50,
								 0x1BB0,  0x1C40,  0x1C50,	0xA620,	 0xA8D0,
								 0xA900,  0xA9D0,  0xA9F0,	0xAA50,	 0xABF0,
								 0x1D7CE, 0x1D7D8, 0x1D7E2, 0x1D7EC, 0x1D7F6,
								 0x1E950};

/* The first range that holds a code point counts. */
static const struct
{
	pg_wchar first;
	pg_wchar last;
	char plain;
} ranges[] = {
	/* Invisible: soft hyphens, joiners, direction marks and the like. */
	{0x00AD, 0x00AD, DROP},
	{0x034F, 0x034F, DROP},
	{0x061C, 0x061C, DROP},
	{0x115F, 0x1160, DROP},
	{0x17B4, 0x17B5, DROP},
	{0x180B, 0x180F, DROP},
	{0x200B, 0x200F, DROP},
	{0x202A, 0x202E, DROP},
	{0x2060, 0x206F, DROP},
	{0x3164, 0x3164, DROP},
	{0xFE00, 0xFE0F, DROP},
	{0xFEFF, 0xFEFF, DROP},
	{0xFFA0, 0xFFA0, DROP},
	{0xFFF0, 0xFFFB, DROP},
	{0x1D173, 0x1D17A, DROP},
	{0xE0000, 0xE0FFF, DROP},

	/* What some locale writes within a number, or an editor makes of a hyphen. */
	{0x00A0, 0x00A0, ' '},
	{0x2000, 0x200A, ' '},
	{0x202F, 0x202F, ' '},
	{0x205F, 0x205F, ' '},
	{0x3000, 0x3000, ' '},
	{0x00B4, 0x00B4, '\''},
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

/* The named entities of HTML that matter in or beside an ID. */
static const struct
{
	const char *name;
	pg_wchar code_point;
} entities[] = {
	{"&lt;", '<'},	   {"&gt;", '>'},		 {"&amp;", '&'},
	{"&quot;", '"'},   {"&apos;", '\''},	 {"&nbsp;", 0x00A0},
	{"&shy;", 0x00AD}, {"&thinsp;", 0x2009},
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

static int
read_backslash_escape(const char *text, pg_wchar *code_point)
{
	if (text[1] == 'u')
	{
		*code_point = read_hex(text + 2, 4);
		return *code_point != 0 ? 6 : 0;
	}
	if (text[1] == '\0' || strchr("nrt/_-.,", text[1]) == NULL)
		return 0;
	*code_point = strchr("nrt", text[1]) != NULL ? '\n' : text[1];
	return 2;
}

static int
read_html_entity(const char *text, pg_wchar *code_point)
{
	if (text[1] == '#')
	{
		bool is_hex = text[2] == 'x' || text[2] == 'X';
		const char *digits = text + 2 + is_hex;
		size_t count = strspn(digits, is_hex ? HEX_DIGITS : "0123456789");

		if (count == 0 || count > 7 || digits[count] != ';')
			return 0;
		*code_point = strtoul(digits, NULL, is_hex ? 16 : 10);
		return (int) (digits + count + 1 - text);
	}
	for (size_t i = 0; i < lengthof(entities); i++)
	{
		size_t length = strlen(entities[i].name);

		if (strncmp(text, entities[i].name, length) == 0)
		{
			*code_point = entities[i].code_point;
			return (int) length;
		}
	}
	return 0;
}

/*
 * Sets *byte to 0 if there is no escape.  A link inside a link is encoded
 * twice, which makes %252F of a slash.  No encoder touches a letter or a digit.
 */
static int
read_percent_byte(const char *text, unsigned char *byte)
{
	pg_wchar inner;

	*byte = text[0] == '%' ? read_hex(text + 1, 2) : 0;
	inner = *byte == '%' ? read_hex(text + 3, 2) : 0;
	if (inner < ' ' || inner > '~' || isalnum((int) inner))
		return 3;
	*byte = inner;
	return 5;
}

/* A character beyond ASCII has an escape for each byte of its UTF-8. */
static int
read_percent_escape(const char *text, pg_wchar *code_point)
{
	unsigned char utf8[MAX_MULTIBYTE_CHAR_LEN] = {0};
	int first_length = read_percent_byte(text, &utf8[0]);
	int length = first_length;
	int bytes = pg_utf_mblen(utf8);

	if (utf8[0] == 0)
		return 0;
	for (int i = 1; i < bytes && utf8[i - 1] != 0; i++)
		length += read_percent_byte(text + length, &utf8[i]);
	if (!pg_utf8_islegal(utf8, bytes))
	{
		*code_point = SEPARATOR;
		return first_length;
	}
	*code_point = utf8_to_unicode(utf8);
	return length;
}

/*
 * Outside a URL, a percent sign before an ID may be LIKE's, as in '%2278...%'.
 * It begins an escape if it is within a word, or if the next one does too.
 */
static bool
is_percent_encoded(const char *start, const char *percent)
{
	const char *next = percent + 1 + strcspn(percent + 1, "% \t\n");

	return (percent > start && isalnum((unsigned char) percent[-1])) ||
		   (*next == '%' && read_hex(next + 1, 2) != 0);
}

/*
 * If "text", a place in "start", begins with an escape of JSON, source code,
 * Markdown, HTML, a terminal or a URL, sets *code_point and returns the
 * escape's length.  Otherwise returns 0.
 */
static int
read_escape(const char *start, const char *text, bool in_url, pg_wchar *code_point)
{
	if (text[0] == '\\')
		return read_backslash_escape(text, code_point);
	if (text[0] == '&')
		return read_html_entity(text, code_point);
	if (text[0] == '%' && (in_url || is_percent_encoded(start, text)))
		return read_percent_escape(text, code_point);
	if (text[0] == '\033' && text[1] == '[')
	{
		int length = 2 + (int) strspn(text + 2, "0123456789;");

		*code_point = SEPARATOR;
		return length + (text[length] == 'm');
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
		pg_wchar escaped = 0;
		int length = read_escape(input.text, next, in_url, &escaped);
		char plain = plain_character(escaped);

		if (length == 0)
		{
			InputCharacter character = first_character(next);

			length = character.length;
			plain = plain_character(character.code_point);
		}
		else if (plain == KEEP)
			plain = SEPARATOR; /* the database's encoding may lack the letter */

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
