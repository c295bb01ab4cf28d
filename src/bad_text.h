/*
 * bad_text.h
 *		Wording the errors for text that is not an ID.
 */
#ifndef IDGEN_BAD_TEXT_H
#define IDGEN_BAD_TEXT_H

#include "mb/pg_wchar.h"

/* Longer than any ID, so that only a pasted document is cut short. */
#define EXCERPT_BYTES 64

static inline const char *
excerpt(const char *text)
{
	int length = (int) strnlen(text, EXCERPT_BYTES + 1);

	if (length <= EXCERPT_BYTES)
		return text;
	return psprintf("%.*s...", pg_mbcliplen(text, length, EXCERPT_BYTES), text);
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

#endif /* IDGEN_BAD_TEXT_H */
