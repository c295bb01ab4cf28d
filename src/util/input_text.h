/*
 * input_text.h
 *		Taking the text that users pass, and quoting it in errors.
 */
#ifndef IDGEN_INPUT_TEXT_H
#define IDGEN_INPUT_TEXT_H

#include "mb/pg_wchar.h"
#include "parser/scansup.h"

/* No ID or name comes near this, even with spaces around it. */
#define MAX_INPUT_BYTES 2048

/*
 * An argument that should be short.  One of more than MAX_INPUT_BYTES is
 * neither copied nor detoasted.  Its "text" is then an excerpt that ends in
 * "...", which suits a message and matches no name.
 */
typedef struct InputText
{
	char *text;			  /* a copy, without the spaces around it */
	size_t size;		  /* of the argument, in bytes */
	const char *too_long; /* NULL, or a DETAIL that says so */
} InputText;

extern InputText input_from_datum(Datum value);
extern InputText input_from_cstring(const char *value);
extern InputText input_verbatim(Datum value);

#define PG_GETARG_INPUT(n) input_from_datum(PG_GETARG_DATUM(n))

extern size_t input_size(Datum value);
extern int find_word(const char *const *words, const char *text);
extern const char *find_bad_character(const char *text, const char *allowed);

/* A character of a string in the database's encoding. */
typedef struct InputCharacter
{
	int length;			 /* in bytes */
	pg_wchar code_point; /* in Unicode, or 0 if it has none */
} InputCharacter;

extern InputCharacter first_character(const char *text);
extern const char *describe_character(const char *text);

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

extern const char *clip_for_message(const char *text);

#endif /* IDGEN_INPUT_TEXT_H */
