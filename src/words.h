/*
 * words.h
 *		Names as people type them: in any letter case, with spaces around.
 */
#ifndef IDGEN_WORDS_H
#define IDGEN_WORDS_H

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

#endif /* IDGEN_WORDS_H */
