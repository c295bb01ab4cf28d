/*
 * config_file.c
 *		What the configuration files say about idgen.
 *
 * This is what pg_file_settings shows, which only a superuser may read.
 */
#include "postgres.h"

#include "utils/guc.h"

#include "runtime/config_file.h"

#define PREFIX "idgen."

bool
is_idgen_name(const char *name)
{
	return pg_strncasecmp(name, PREFIX, strlen(PREFIX)) == 0;
}

static bool
is_overridden(const ConfigVariable *entry)
{
	for (const ConfigVariable *later = entry->next; later; later = later->next)
		if (later->name != NULL && pg_strcasecmp(later->name, entry->name) == 0)
			return true;
	return false;
}

/*
 * The last entry of each idgen.* name, as ConfigVariables.  The files are read
 * as they are now, and lines that cannot be parsed are passed over.
 */
List *
config_file_entries(void)
{
	ConfigVariable *head = NULL;
	ConfigVariable *tail = NULL;
	List *entries = NIL;

	(void) ParseConfigFile(ConfigFileName, true, NULL, 0, 0, DEBUG1, &head, &tail);
	(void) ParseConfigFile(PG_AUTOCONF_FILENAME, true, NULL, 0, 0, DEBUG1,
						   &head, &tail);

	for (ConfigVariable *entry = head; entry != NULL; entry = entry->next)
		if (entry->name != NULL && is_idgen_name(entry->name) &&
			!is_overridden(entry))
			entries = lappend(entries, entry);
	return entries;
}
