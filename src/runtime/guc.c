/*
 * guc.c
 *		The idgen.* settings.
 */
#include "postgres.h"

#include "compat.h"

#include <limits.h>

#include "utils/builtins.h"
#include "utils/guc.h"

#include "runtime/guc.h"
#include "runtime/guc_guard.h"
#include "util/input_text.h"

int idgen_worker_id = WORKER_UNSET;
int idgen_datacenter_id = 0;
FlakeWorkerSetting idgen_flake_worker_setting;
int idgen_max_lead_ms = 15000;
int idgen_max_wait_ms = 1500;
char *idgen_coordinator;
int idgen_check_layouts = CHECK_LAYOUTS_WARNING;

static const struct config_enum_entry check_layouts_options[] = {
	{"off", CHECK_LAYOUTS_OFF, false},
	{"warning", CHECK_LAYOUTS_WARNING, false},
	{"error", CHECK_LAYOUTS_ERROR, false},
	{NULL, 0, false},
};

/* Only for SHOW; the assign hook keeps the parsed value. */
static char *flake_worker_text;

/* macaddr_in will not do: it throws, which a check hook must not. */
static bool
read_address(const char *text, macaddr *address)
{
	char digits[2 * sizeof(macaddr)];
	size_t count = 0;

	for (; *text != '\0'; text++)
	{
		if (strchr(":-.", *text) != NULL)
			continue;
		if (!isxdigit((unsigned char) *text) || count == sizeof(digits))
			return false;
		digits[count++] = *text;
	}
	return count == sizeof(digits) &&
		   hex_decode(digits, count, (char *) address) == sizeof(macaddr);
}

static bool
flake_worker_check(char **value, void **extra, GucSource source)
{
	const char *text = trim_spaces(pstrdup(*value));
	FlakeWorkerSetting parsed = {.source = FLAKE_WORKER_ADDRESS};

	if (pg_strcasecmp(text, "auto") == 0)
		parsed.source = FLAKE_WORKER_AUTO;
	else if (pg_strcasecmp(text, "random") == 0)
		parsed.source = FLAKE_WORKER_RANDOM;
	else if (pg_strcasecmp(text, "mac") == 0)
		parsed.source = FLAKE_WORKER_MAC;
	else if (!read_address(text, &parsed.address))
	{
		GUC_check_errdetail(
			"The value is not a known word, or an address of 12 hex digits.");
		GUC_check_errhint(
			"Use auto, random, mac, or an address such as 02:00:00:00:00:07.");
		return false;
	}

	*extra = guc_malloc(LOG, sizeof(FlakeWorkerSetting));
	if (*extra == NULL)
		return false;
	*(FlakeWorkerSetting *) *extra = parsed;
	return true;
}

static void
flake_worker_assign(const char *value, void *extra)
{
	idgen_flake_worker_setting = *(FlakeWorkerSetting *) extra;
}

static void
define_integer(const char *name, const char *description, int *variable,
			   int min, int flags)
{
	DefineCustomIntVariable(name, description, NULL, variable, *variable, min,
							INT_MAX, PGC_SUSET, flags, NULL, NULL, NULL);
}

void
guc_define(void)
{
	guc_guard_note_placeholders();

	define_integer("idgen.worker_id",
				   "Worker ID that sets this server's IDs apart; -1 is unset.",
				   &idgen_worker_id, WORKER_UNSET, 0);
	define_integer("idgen.datacenter_id",
				   "Datacenter ID, for layouts that have that field.",
				   &idgen_datacenter_id, 0, 0);
	DefineCustomStringVariable("idgen.flake_worker",
							   "Worker of this server's flakes: auto, random, mac or an address.",
							   NULL, &flake_worker_text, "auto", PGC_SUSET, 0,
							   flake_worker_check, flake_worker_assign, NULL);
	define_integer("idgen.max_lead",
				   "How far an ID's time may run ahead of the clock.",
				   &idgen_max_lead_ms, 0, GUC_UNIT_MS);
	define_integer("idgen.max_wait",
				   "How long a call may wait for the clock beyond that lead.",
				   &idgen_max_wait_ms, 0, GUC_UNIT_MS);
	DefineCustomStringVariable("idgen.coordinator",
							   "Foreign server that hands out ranges and worker IDs.",
							   NULL, &idgen_coordinator, "", PGC_SUSET, 0, NULL,
							   NULL, NULL);
	DefineCustomEnumVariable("idgen.check_layouts",
							 "What happens when a column is decoded with a layout that is not its own.",
							 NULL, &idgen_check_layouts, CHECK_LAYOUTS_WARNING,
							 check_layouts_options, PGC_USERSET, 0, NULL, NULL,
							 NULL);

	MarkGUCPrefixReserved("idgen");
	guc_guard_find_rejected();
}
