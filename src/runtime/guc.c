/*
 * guc.c
 *		The settings that decide which IDs a server makes.
 *
 * PostgreSQL logs a bad value and carries on with the default.  For a worker ID
 * that could mean making another server's IDs, so generators must fail instead.
 *
 * The settings that set a server apart are therefore strings, which we parse.
 * A statement that gives one a bad value fails.  A bad value from anywhere else
 * is let in, and generators fail for as long as it is in effect.  The server
 * thus takes care of priorities, reloads, RESET and ROLLBACK.
 *
 * Until the library loads, any role can set any of our names.  Defining the
 * setting then discards a value whose role lacked the right, together with
 * whatever it had replaced.  That fails generators until the connection ends.
 */
#include "postgres.h"

#include "compat.h"

#include <limits.h>

#include "port/pg_bitutils.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"

#include "runtime/events.h"
#include "runtime/guc.h"
#include "util/input_text.h"

int idgen_worker_id = WORKER_UNSET;
AutoWorker idgen_auto_worker;
int idgen_lease_seconds = 3600;
int idgen_datacenter_id;
FlakeWorkerSetting idgen_flake_worker_setting;
int idgen_max_lead_ms = 15000;
int idgen_max_wait_ms = 1500;
char *idgen_coordinator;
bool coordinator_is_server_wide;

uint64 configuration_version = 1;
uint32 rejected_settings;

typedef enum SettingId
{
	SETTING_WORKER_ID,
	SETTING_AUTO_WORKER,
	SETTING_DATACENTER_ID,
	SETTING_FLAKE_WORKER,
	SETTING_COORDINATOR,
	NUM_SETTINGS
} SettingId;

/* What a check hook hands to the assign hook. */
typedef struct ParsedValue
{
	SettingId id;
	GucSource source;
	bool is_valid;
	int number;
	FlakeWorkerSetting flake_worker;
} ParsedValue;

typedef struct Setting
{
	const char *name;
	const char *default_text;
	const char *hint;
	char *text; /* the value in effect */
} Setting;

static Setting settings[NUM_SETTINGS] = {
	[SETTING_WORKER_ID] = {"idgen.worker_id", "-1",
						   "Use a whole number from 0 up, or -1 for none.", NULL},
	[SETTING_AUTO_WORKER] =
		{"idgen.auto_worker", "auto",
		 "Use auto, derived or leased. For \"citus\" or \"off\", remove the setting.",
		 NULL},
	[SETTING_DATACENTER_ID] = {"idgen.datacenter_id", "0",
							   "Use a whole number from 0 up.", NULL},
	[SETTING_FLAKE_WORKER] =
		{"idgen.flake_worker", "auto",
		 "Use auto, random, mac, or an address such as 02:00:00:00:00:07.", NULL},
	[SETTING_COORDINATOR] = {"idgen.coordinator", "",
							 "Use the name of a foreign server.", NULL},
};

static const char *const auto_worker_words[] = {
	[AUTO_WORKER_AUTO] = "auto",
	[AUTO_WORKER_DERIVED] = "derived",
	[AUTO_WORKER_LEASED] = "leased",
	NULL,
};

static const char *const flake_worker_words[] = {
	[FLAKE_WORKER_AUTO] = "auto",
	[FLAKE_WORKER_RANDOM] = "random",
	[FLAKE_WORKER_MAC] = "mac",
	[FLAKE_WORKER_ADDRESS] = NULL,
};

/* While a setting is being defined: what the server has carried over so far. */
static bool defining;
static const char *placeholder_value; /* NULL once it has */
static bool awaits_reset_value;

static uint32 discarded_settings;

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

/* Returns the value as SHOW should give it, or NULL if it is invalid. */
static const char *
parse_value(const char *given, ParsedValue *value)
{
	const char *text = input_from_cstring(given).text;
	FlakeWorkerSetting *flake = &value->flake_worker;

	switch (value->id)
	{
		case SETTING_WORKER_ID:
		case SETTING_DATACENTER_ID:
			if (!parse_int(text, &value->number, 0, NULL) ||
				value->number <
					(value->id == SETTING_WORKER_ID ? WORKER_UNSET : 0))
				return NULL;
			return psprintf("%d", value->number);
		case SETTING_AUTO_WORKER:
			value->number = find_word(auto_worker_words, text);
			return auto_worker_words[value->number];
		case SETTING_FLAKE_WORKER:
			flake->source = find_word(flake_worker_words, text);
			if (flake->source != FLAKE_WORKER_ADDRESS)
				return flake_worker_words[flake->source];
			return read_address(text, &flake->address) ? text : NULL;
		default:
			return given;
	}
}

static bool
check_value(SettingId id, char **text, void **extra, GucSource source)
{
	ParsedValue value = {.id = id, .source = source};
	const char *canonical = parse_value(*text, &value);

	if (defining && source != PGC_S_DEFAULT)
	{
		if (source < PGC_S_INTERACTIVE)
			awaits_reset_value = false;
		if (placeholder_value != NULL && strcmp(*text, placeholder_value) == 0)
			placeholder_value = NULL;
	}

	if (canonical == NULL)
	{
		/* Only a running statement has a portal, and someone to tell. */
		if (ActivePortal != NULL && !defining)
		{
			GUC_check_errhint("%s", settings[id].hint);
			return false;
		}
		(void) parse_value(settings[id].default_text, &value);
	}
	else if (strcmp(canonical, *text) != 0)
	{
		char *copy = guc_strdup(LOG, canonical);

		if (copy == NULL)
			return false;
		guc_free(*text);
		*text = copy;
	}

	value.is_valid = canonical != NULL;
	*extra = guc_malloc(LOG, sizeof(ParsedValue));
	if (*extra == NULL)
		return false;
	*(ParsedValue *) *extra = value;
	return true;
}

static void
assign_value(const char *text, void *extra)
{
	const ParsedValue *value = extra;
	uint32 bit = 1 << value->id;

	if (value->id == SETTING_WORKER_ID)
		idgen_worker_id = value->number;
	else if (value->id == SETTING_AUTO_WORKER)
		idgen_auto_worker = value->number;
	else if (value->id == SETTING_DATACENTER_ID)
		idgen_datacenter_id = value->number;
	else if (value->id == SETTING_FLAKE_WORKER)
		idgen_flake_worker_setting = value->flake_worker;
	else
	{
		idgen_coordinator = unconstify(char *, text);
		coordinator_is_server_wide = value->source <= PGC_S_GLOBAL;
	}
	configuration_version++;

	rejected_settings &= ~bit;
	rejected_settings |= discarded_settings | (value->is_valid ? 0 : bit);
}

/* A check hook is not told which setting it is called for. */
#define CHECK_HOOK(function, id)                                               \
	static bool function(char **text, void **extra, GucSource source)          \
	{                                                                          \
		return check_value(id, text, extra, source);                           \
	}

CHECK_HOOK(check_worker_id, SETTING_WORKER_ID)
CHECK_HOOK(check_auto_worker, SETTING_AUTO_WORKER)
CHECK_HOOK(check_datacenter_id, SETTING_DATACENTER_ID)
CHECK_HOOK(check_flake_worker, SETTING_FLAKE_WORKER)
CHECK_HOOK(check_coordinator, SETTING_COORDINATOR)

/*
 * The library may first load during a parallel query, if only to print a flake.
 * Without GUC_ALLOW_IN_PARALLEL, the server would then discard the
 * placeholder's value, and without GUC_ACTION_SAVE it would refuse ours.
 */
static void
define_string(SettingId id, GucStringCheckHook check, const char *description)
{
	Setting *setting = &settings[id];

	/*
	 * A placeholder with no value looks like one that a role has emptied.  With
	 * the default put beneath it, it has both a value and one to reset to.
	 */
	placeholder_value = NULL;
	awaits_reset_value = GetConfigOption(setting->name, true, false) != NULL;
	if (awaits_reset_value)
	{
		(void) set_config_option(setting->name, setting->default_text,
								 PGC_SUSET, PGC_S_DYNAMIC_DEFAULT,
								 GUC_ACTION_SAVE, true, ERROR, false);
		placeholder_value = pstrdup(GetConfigOption(setting->name, false, false));
	}

	DefineCustomStringVariable(setting->name, description, NULL, &setting->text,
							   setting->default_text, PGC_SUSET,
							   GUC_ALLOW_IN_PARALLEL, check, assign_value, NULL);
	if (placeholder_value != NULL || awaits_reset_value)
		discarded_settings |= 1 << id;
	rejected_settings |= discarded_settings;
}

static void
define_duration(const char *name, const char *description, int *variable,
				int min, int unit)
{
	DefineCustomIntVariable(name, description, NULL, variable, *variable, min,
							INT_MAX, PGC_SUSET, unit | GUC_ALLOW_IN_PARALLEL,
							NULL, NULL, NULL);
}

void
guc_define(void)
{
	defining = true;
	define_string(SETTING_WORKER_ID, check_worker_id,
				  "Worker ID that sets this server's IDs apart; -1 is unset.");
	define_string(SETTING_AUTO_WORKER, check_auto_worker,
				  "Where the worker ID comes from while idgen.worker_id is unset.");
	define_string(SETTING_DATACENTER_ID, check_datacenter_id,
				  "Datacenter ID, for layouts that have that field.");
	define_string(SETTING_FLAKE_WORKER, check_flake_worker,
				  "Worker of this server's flakes: auto, random, mac or an address.");
	define_string(SETTING_COORDINATOR, check_coordinator,
				  "Foreign server that hands out ranges and worker IDs.");
	defining = false;

	define_duration("idgen.lease",
					"Span of ID time that one lease of a worker ID covers.",
					&idgen_lease_seconds, 1, GUC_UNIT_S);
	define_duration("idgen.max_lead",
					"How far an ID's time may run ahead of the clock.",
					&idgen_max_lead_ms, 0, GUC_UNIT_MS);
	define_duration("idgen.max_wait",
					"How long a call may wait for the clock beyond that lead.",
					&idgen_max_wait_ms, 0, GUC_UNIT_MS);
}

/* Does the setting of this name have this value, however it is spelt? */
bool
guc_is_in_effect(const char *name, const char *text)
{
	const char *in_effect = GetConfigOption(name, true, false);
	int number;

	if (in_effect == NULL)
		return false;
	for (int id = 0; id < NUM_SETTINGS; id++)
		if (pg_strcasecmp(name, settings[id].name) == 0)
		{
			const char *canonical = parse_value(text, &(ParsedValue){.id = id});

			return strcmp(in_effect, canonical != NULL ? canonical : text) == 0;
		}
	if (parse_int(text, &number, GetConfigOptionFlags(name, false), NULL))
		text = psprintf("%d", number);
	return strcmp(in_effect, text) == 0;
}

/* The setting that makes generators fail, or NULL. */
SQL_FUNCTION(idgen_rejected_setting);
Datum
idgen_rejected_setting(PG_FUNCTION_ARGS)
{
	if (rejected_settings == 0)
		PG_RETURN_NULL();
	return CStringGetTextDatum(
		settings[pg_rightmost_one_pos32(rejected_settings)].name);
}

void
guc_report_rejected(void)
{
	int id = pg_rightmost_one_pos32(rejected_settings);
	const Setting *setting = &settings[id];

	count_event(EVENT_SETTING_ERROR);
	if (discarded_settings & (1 << id))
		ereport(ERROR,
				errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the value given for %s was rejected", setting->name),
				errdetail("It came from a role that may not set it."),
				errhint("Reconnect without it. A superuser can set it with ALTER ROLE."));
	ereport(ERROR,
			errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the value given for %s was rejected", setting->name),
			errdetail("\"%s\" is invalid. %s", clip_for_message(setting->text), setting->hint),
			errhint("Correct or remove it where it was set, then reload the configuration or reconnect."));
}
