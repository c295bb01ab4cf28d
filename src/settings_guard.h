/*
 * settings_guard.h
 *		Refusing to generate after the server has rejected a setting.
 */
#ifndef IDGEN_SETTINGS_GUARD_H
#define IDGEN_SETTINGS_GUARD_H

#include "utils/timestamp.h"

/* The reload after which all settings were last found to be sound. */
extern TimestampTz settings_sound_at;

extern void settings_guard_note_placeholders(void);
extern void settings_guard_find_rejected(void);
extern const char *settings_guard_problem(const char **detail);
extern void settings_guard_recheck(void);

/* Fails if a setting has fallen back from the value it was given. */
static inline void
settings_guard(void)
{
	if (unlikely(settings_sound_at != PgReloadTime))
		settings_guard_recheck();
}

#endif /* IDGEN_SETTINGS_GUARD_H */
