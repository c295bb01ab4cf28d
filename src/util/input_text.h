/*
 * input_text.h
 *		Trimming the text that users pass, and quoting it in errors.
 */
#ifndef IDGEN_INPUT_TEXT_H
#define IDGEN_INPUT_TEXT_H

#include "mb/pg_wchar.h"
#include "parser/scansup.h"

/* Cuts the spaces off both ends, in place. */
static inline char *
trim_spaces(char *text)
{
	size_t length = strlen(text);

	while (length > 0 && scanner_isspace(text[length - 1]))
		text[--length] = '\0';
	while (scanner_isspace(*text))
		text++;
	return text;
}

/* Longer than any ID, so that only a pasted document is cut short. */
#define MESSAGE_TEXT_BYTES 64

static inline const char *
clip_for_message(const char *text)
{
	int length = (int) strnlen(text, MESSAGE_TEXT_BYTES + 1);

	if (length <= MESSAGE_TEXT_BYTES)
		return text;
	return psprintf("%.*s...", pg_mbcliplen(text, length, MESSAGE_TEXT_BYTES),
					text);
}

/* A DETAIL that names the first character not in "allowed", or NULL. */
static inline const char *
find_bad_character(const char *text, const char *allowed)
{
	const char *bad = text + strspn(text, allowed);

	if (*bad == '\0')
		return NULL;
	return psprintf("The character \"%.*s\" is not allowed.", pg_mblen(bad), bad);
}

#endif /* IDGEN_INPUT_TEXT_H */
