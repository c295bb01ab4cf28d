/*
 * layout_epoch.c
 *		Reading a layout's epoch from text.
 *
 * An epoch must mean the same instant in every session, forever, or stored IDs
 * would change their meaning.  The server's date parser does the reading; we
 * only keep from it what depends on the clock, DateStyle, TimeZone or the time
 * zone database.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/datetime.h"

#include "format/snowflake/layout.h"
#include "util/input_text.h"
#include "util/unix_time.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* Such a number is a day in 1970 as milliseconds, and surely not meant so. */
static const char *
other_meaning(int64 number)
{
	if (number >= 1900 && number <= 2199)
		return "a year";
	if (number >= 19000101 && number <= 21991231)
		return "a date";
	if (number >= 900000000 && number <= INT64CONST(9999999999))
		return "Unix seconds";
	return NULL;
}

/* Returns NULL if nothing but the text decides what it means. */
static const char *
check_unambiguous(const char *text)
{
	static const char *const clock_words[] = {"t", "am", "pm", NULL};
	static const char *const utc_words[] = {"z", "utc", "gmt", NULL};
	bool has_month_name = false;
	bool has_full_year = false;

	for (const char *at = text; *at != '\0';)
	{
		size_t digits = strspn(at, DIGITS);
		size_t letters = strspn(at, LETTERS);
		char *word = pnstrdup(at, letters);
		int month;

		at += Max(digits + letters, 1);
		has_full_year |= digits == 4;

		/* UTC must come last: the parser reads UTC+8 as eight hours west. */
		if (letters == 0 || clock_words[find_word(clock_words, word)] != NULL ||
			(utc_words[find_word(utc_words, word)] != NULL && *at == '\0'))
			continue;
		if (DecodeSpecial(0, word, &month) != MONTH)
			return psprintf("The epoch must be a fixed time with at most a numeric offset, and cannot use \"%s\".",
							word);
		has_month_name = true;
	}

	if (strspn(text, DIGITS) >= 4 || (has_month_name && has_full_year))
		return NULL;
	return psprintf("Epoch \"%s\" does not say which part is the year, the month and the day.",
					text);
}

static bool
decode_timestamp(const char *text, TimestampTz *result)
{
	char buffer[MAXDATELEN + MAXDATEFIELDS];
	char *field[MAXDATEFIELDS];
	int ftype[MAXDATEFIELDS];
	int nfields;
	int dtype;
	struct pg_tm tm;
	fsec_t fsec;
	int tz;

	return ParseDateTime(text, buffer, sizeof(buffer), field, ftype,
						 MAXDATEFIELDS, &nfields) == 0 &&
		   DecodeDateTime(field, ftype, nfields, &dtype, &tm, &fsec, &tz) == 0 &&
		   tm2timestamp(&tm, fsec, &tz, result) == 0;
}

/*
 * Takes trimmed, lower-case text.  Returns NULL, or a sentence that says what
 * is wrong.
 */
const char *
layout_parse_epoch(const char *text, int64 *epoch_ms)
{
	char *end;
	const char *problem;
	TimestampTz timestamp;

	/* An overflow saturates, and layout_validate() then refuses it. */
	*epoch_ms = strtoll(text, &end, 10);
	if (end != text && *end == '\0')
	{
		const char *meaning = other_meaning(*epoch_ms);

		return meaning ? psprintf("Epoch %s could be Unix milliseconds or %s.",
								  text, meaning)
					   : NULL;
	}

	problem = check_unambiguous(text);
	if (problem != NULL)
		return problem;

	/* A second offset is an error, so the first try fails if there is one. */
	if (!decode_timestamp(psprintf("%s +00", text), &timestamp) &&
		!decode_timestamp(text, &timestamp))
		return psprintf("Epoch \"%s\" is not a valid date and time.", text);
	if (timestamp % USECS_PER_MS != 0)
		return "The epoch is not on a whole millisecond.";

	*epoch_ms = unix_ms_from_timestamp(timestamp);
	return NULL;
}
