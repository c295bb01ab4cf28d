/*
 * guc.c
 *		The idgen.* settings.
 *
 * They stand in a table because guc_guard.c has to judge a value before the
 * setting is defined.
 */
#include "postgres.h"

#include "compat.h"

#include <limits.h>

#include "utils/builtins.h"

#include "runtime/guc.h"
#include "util/input_text.h"

int idgen_worker_id = WORKER_UNSET;
int idgen_auto_worker = AUTO_WORKER_CITUS;
int idgen_lease_seconds = 3600;
int idgen_datacenter_id = 0;
FlakeWorkerSetting idgen_flake_worker_setting;
int idgen_max_lead_ms = 15000;
int idgen_max_wait_ms = 1500;
char *idgen_coordinator = "";
int idgen_check_layouts = CHECK_LAYOUTS_WARNING;

uint64 auto_worker_version = 1;

static const struct config_enum_entry auto_worker_options[] = {
	{"off", AUTO_WORKER_OFF, false},
	{"citus", AUTO_WORKER_CITUS, false},
	{"derived", AUTO_WORKER_DERIVED, false},
	{"leased", AUTO_WORKER_LEASED, false},
	{NULL, 0, false},
};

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
parse_flake_worker(const char *value, FlakeWorkerSetting *parsed)
{
	const char *text = input_from_cstring(value).text;

	*parsed = (FlakeWorkerSetting){.source = FLAKE_WORKER_ADDRESS};
	if (pg_strcasecmp(text, "auto") == 0)
		parsed->source = FLAKE_WORKER_AUTO;
	else if (pg_strcasecmp(text, "random") == 0)
		parsed->source = FLAKE_WORKER_RANDOM;
	else if (pg_strcasecmp(text, "mac") == 0)
		parsed->source = FLAKE_WORKER_MAC;
	else
		return read_address(text, &parsed->address);
	return true;
}

static bool
is_flake_worker(const char *value)
{
	FlakeWorkerSetting parsed;

	return parse_flake_worker(value, &parsed);
}

static bool
check_flake_worker(char **value, void **extra, GucSource source)
{
	FlakeWorkerSetting parsed;

	if (!parse_flake_worker(*value, &parsed))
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
assign_flake_worker(const char *value, void *extra)
{
	idgen_flake_worker_setting = *(FlakeWorkerSetting *) extra;
}

static void
assign_auto_worker(int value, void *extra)
{
	auto_worker_version++;
}

static void
assign_coordinator(const char *value, void *extra)
{
	auto_worker_version++;
}

const Setting idgen_settings[NUM_SETTINGS] = {
	{
		.name = "idgen.worker_id",
		.description = "Worker ID that sets this server's IDs apart; -1 is unset.",
		.number = &idgen_worker_id,
		.min = WORKER_UNSET,
	},
	{
		.name = "idgen.auto_worker",
		.description = "Where the worker ID comes from while idgen.worker_id is unset.",
		.number = &idgen_auto_worker,
		.options = auto_worker_options,
		.assign_option = assign_auto_worker,
	},
	{
		.name = "idgen.lease",
		.description = "Span of ID time that one lease of a worker ID covers.",
		.number = &idgen_lease_seconds,
		.min = 1,
		.flags = GUC_UNIT_S,
	},
	{
		.name = "idgen.datacenter_id",
		.description = "Datacenter ID, for layouts that have that field.",
		.number = &idgen_datacenter_id,
	},
	{
		.name = "idgen.flake_worker",
		.description =
			"Worker of this server's flakes: auto, random, mac or an address.",
		.text = &flake_worker_text,
		.default_text = "auto",
		.accepts_text = is_flake_worker,
		.check_text = check_flake_worker,
		.assign_text = assign_flake_worker,
	},
	{
		.name = "idgen.max_lead",
		.description = "How far an ID's time may run ahead of the clock.",
		.number = &idgen_max_lead_ms,
		.flags = GUC_UNIT_MS,
	},
	{
		.name = "idgen.max_wait",
		.description = "How long a call may wait for the clock beyond that lead.",
		.number = &idgen_max_wait_ms,
		.flags = GUC_UNIT_MS,
	},
	{
		.name = "idgen.coordinator",
		.description = "Foreign server that hands out ranges and worker IDs.",
		.text = &idgen_coordinator,
		.default_text = "",
		.assign_text = assign_coordinator,
	},
	{
		.name = "idgen.check_layouts",
		.description =
			"What happens when a column is decoded with a layout that is not its own.",
		.for_any_role = true,
		.number = &idgen_check_layouts,
		.options = check_layouts_options,
	},
};

/*
 * A number's default is the value that its variable starts with.
 *
 * The library may first load during a parallel query, if only to print a flake.
 * Without the flag, the server would then discard the placeholder's value.
 */
void
setting_define(const Setting *setting)
{
	GucContext context = setting->for_any_role ? PGC_USERSET : PGC_SUSET;
	int flags = setting->flags | GUC_ALLOW_IN_PARALLEL;

	if (setting->text != NULL)
		DefineCustomStringVariable(setting->name, setting->description, NULL,
								   setting->text, setting->default_text,
								   context, flags, setting->check_text,
								   setting->assign_text, NULL);
	else if (setting->options != NULL)
		DefineCustomEnumVariable(setting->name, setting->description, NULL,
								 setting->number, *setting->number,
								 setting->options, context, flags, NULL,
								 setting->assign_option, NULL);
	else
		DefineCustomIntVariable(setting->name, setting->description, NULL,
								setting->number, *setting->number, setting->min,
								INT_MAX, context, flags, NULL, NULL, NULL);
}

/* Returns NULL if we have none of that name. */
const Setting *
setting_named(const char *name)
{
	for (int i = 0; i < NUM_SETTINGS; i++)
		if (pg_strcasecmp(name, idgen_settings[i].name) == 0)
			return &idgen_settings[i];
	return NULL;
}

/* A value as GetConfigOption() would give it once set, or NULL if it is invalid. */
const char *
setting_normalize(const Setting *setting, const char *value)
{
	int number;

	if (setting->text != NULL)
		return !setting->accepts_text || setting->accepts_text(value) ? value
																	  : NULL;

	if (setting->options != NULL)
	{
		const struct config_enum_entry *option = setting->options;

		while (option->name != NULL && pg_strcasecmp(value, option->name) != 0)
			option++;
		return option->name;
	}

	if (!parse_int(value, &number, setting->flags, NULL) || number < setting->min)
		return NULL;
	return psprintf("%d", number);
}

/* Would the server reject this value, and could that change an ID? */
bool
value_is_bad(const char *name, const char *value, GucContext context, Oid role)
{
	const Setting *setting = setting_named(name);

	if (value == NULL || (setting != NULL && setting->for_any_role))
		return false;
	return setting == NULL || setting_normalize(setting, value) == NULL ||
		   ((context == PGC_USERSET || context == PGC_BACKEND) &&
			!role_may_set(role, name));
}
