/*
 * layout_parse.c
 *		Reading a layout from text.
 *
 *	layout = preset [ "," "epoch=" epoch ]
 *		   | item { "," item }
 *	item   = field "=" bits | "tick=" duration | "epoch=" epoch
 *
 * Letter case and spaces around any part do not matter.
 */
#include "postgres.h"

#include "compat.h"

#include "utils/formatting.h"
#include "utils/guc.h"

#include "format/snowflake/layout.h"
#include "util/input_text.h"

#define MAX_TEXT_BYTES 1024

#define HINT_FIELDS                                                            \
	"Name a preset from snowflake_layouts, or list fields from high to low, as in 'time=41,worker=10,sequence=12,tick=1ms,epoch=2025-01-01'."
#define HINT_EPOCH                                                             \
	"Write the epoch as 2025-01-01, as 2025-01-01T00:00:00+08:00, or in Unix milliseconds."

/* Its functions return NULL, or a sentence that says what is wrong. */
typedef struct Parser
{
	Layout *layout;
	bool has_preset;
	bool has_tick;
	bool has_epoch;
	const char *hint;
} Parser;

static const char *
parse_preset(Parser *parser, const char *name)
{
	for (const LayoutPreset *preset = layout_presets; preset->name; preset++)
		if (strcmp(name, preset->name) == 0)
		{
			*parser->layout = preset->layout;
			parser->has_preset = true;
			return NULL;
		}
	return psprintf("There is no preset \"%s\".", name);
}

static const char *
parse_field(Layout *layout, const char *name, const char *value)
{
	int field = find_word(layout_field_names, name);
	char *end;
	long bits = strtol(value, &end, 10);

	if (field == NUM_FIELDS)
		return psprintf("There is no field \"%s\"; the fields are time, datacenter, worker and sequence.",
						name);
	if (*end != '\0' || bits < 1 || bits > LAYOUT_MAX_BITS)
		return psprintf("Field \"%s\" needs a width of 1 to %d bits, not \"%s\".",
						name, LAYOUT_MAX_BITS, value);
	return layout_add_field(layout, field, (int) bits);
}

static const char *
parse_tick(Parser *parser, const char *value)
{
	double length_ms;

	if (parser->has_tick)
		return "The tick is given twice.";
	parser->has_tick = true;

	/* A bare number could mean seconds or milliseconds. */
	if (strchr(value, 's') && parse_real(value, &length_ms, GUC_UNIT_MS, NULL))
		for (int unit = 0; unit < NUM_TICK_UNITS; unit++)
			if (length_ms == (double) tick_ms(unit))
			{
				parser->layout->unit = unit;
				return NULL;
			}
	return psprintf("The tick must be 1ms, 10ms, 100ms or 1s, not \"%s\".", value);
}

static const char *
parse_epoch(Parser *parser, const char *value)
{
	const char *problem;

	if (parser->has_epoch)
		return "The epoch is given twice.";
	parser->has_epoch = true;

	problem = layout_parse_epoch(value, &parser->layout->epoch_ms);
	if (problem)
		parser->hint = HINT_EPOCH;
	return problem;
}

static const char *
parse_item(Parser *parser, char *item, bool first)
{
	char *equals = strchr(item, '=');
	char *name;
	char *value;

	if (*item == '\0')
		return "The layout, or an item between its commas, is empty.";
	if (equals == NULL)
		return first
				   ? parse_preset(parser, item)
				   : psprintf("Item \"%s\" is not of the form name=value.", item);

	*equals = '\0';
	name = trim_spaces(item);
	value = trim_spaces(equals + 1);

	if (strcmp(name, "epoch") == 0)
		return parse_epoch(parser, value);
	if (parser->has_preset)
		return psprintf("Only an epoch can follow a preset, not \"%s\".", name);
	if (strcmp(name, "tick") == 0)
		return parse_tick(parser, value);
	return parse_field(parser->layout, name, value);
}

/* Takes lower-case text, and cuts it up. */
static const char *
parse_items(Parser *parser, char *text)
{
	const char *problem = NULL;

	for (char *item = text, *next; item != NULL && problem == NULL; item = next)
	{
		next = strchr(item, ',');
		if (next != NULL)
			*next++ = '\0';
		problem = parse_item(parser, trim_spaces(item), item == text);
	}
	return problem;
}

/* Returns false only after saving a soft error in escontext. */
bool
layout_parse(const char *text, Layout *layout, Node *escontext)
{
	Parser parser = {.layout = layout, .hint = HINT_FIELDS};
	size_t length = strnlen(text, MAX_TEXT_BYTES + 1);
	const char *problem;

	if (length > MAX_TEXT_BYTES)
		ereturn(escontext, false,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("snowflake layout is too long"),
				errdetail("A layout has at most %d bytes.", MAX_TEXT_BYTES),
				errhint(HINT_FIELDS));

	*layout = (Layout){.epoch_ms = DEFAULT_LAYOUT->epoch_ms, .unit = TICK_1MS};
	problem = parse_items(&parser, asc_tolower(text, length));
	if (problem == NULL)
		problem = layout_validate(layout);
	if (problem != NULL)
		ereturn(escontext, false,
				errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid snowflake layout \"%s\"", text),
				errdetail_internal("%s", problem),
				errhint("%s", parser.hint));
	return true;
}
