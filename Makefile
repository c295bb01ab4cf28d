# make, make install    as for any extension; both honour PG_CONFIG
# make demo, test, ...  build and run in a sandbox (see test/harness/sandbox)
# make dist, deb        packages, in ./dist (see docs/releasing.md)

EXTENSION = idgen
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" idgen.control)

MODULE_big = idgen
OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c))
PG_CPPFLAGS = -DIDGEN_VERSION='"$(EXTVERSION)"'

# Servers load libraries into one global namespace, where libuuid and other ID
# extensions use names like ours. JIT inlining cannot link to hidden symbols,
# so no bitcode is built.
PG_CFLAGS = -fvisibility=hidden
override with_llvm = no

SCRIPT_PARTS = $(sort $(wildcard sql/[0-9]*.sql))
DATA_built = sql/idgen--$(EXTVERSION).sql
UPGRADE_SCRIPTS = $(wildcard sql/idgen--*--*.sql)
OLDER_SCRIPTS = $(filter-out %--$(EXTVERSION).sql,$(wildcard sql/released/*.sql))
DATA = $(UPGRADE_SCRIPTS) $(OLDER_SCRIPTS)

REGRESS = $(sort $(basename $(notdir $(wildcard test/sql/*.sql))))
REGRESS_OPTS = --inputdir=test --load-extension=idgen --encoding=UTF8 --no-locale

# These goals install what they lack, so they must work without PGXS.
STANDALONE_GOALS = demo cluster-demo test test-clients test-packages test-sanitize \
	torture bench lint dist deb freeze

ifneq ($(filter-out $(STANDALONE_GOALS),$(or $(MAKECMDGOALS),all)),)
PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(OBJS): $(wildcard src/*.h) idgen.control

$(DATA_built): $(SCRIPT_PARTS)
	cat $^ > $@
endif

.PHONY: $(STANDALONE_GOALS)

demo:
	@test/harness/sandbox demo/run

cluster-demo:
	@test/harness/sandbox demo/cluster

test:
	@test/harness/sandbox --tap test/run $(TESTS)

test-clients test-packages:
	@test/$(@:test-%=%)/run

test-sanitize:
	@CC=gcc COPT='-fsanitize=address,undefined -fno-sanitize-recover=all' \
		test/harness/sandbox test/sanitize

torture:
	@test/harness/sandbox --tap test/torture $(or $(DURATION),60) $(SEED)

bench:
	@test/harness/sandbox bench/run $(BENCH)

lint:
	@test/lint

dist deb freeze:
	@packaging/$@
