/*
 * catalog.h
 *		Finding the extension's own objects.
 */
#ifndef IDGEN_CATALOG_H
#define IDGEN_CATALOG_H

extern Oid extension_relation(const char *name);

#endif /* IDGEN_CATALOG_H */
