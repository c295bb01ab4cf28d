# make, make install    as for any extension; both honour PG_CONFIG, and
#                       make -f /path/to/Makefile builds out of tree
# make demo, test, ...  build and run in a sandbox (see test/harness/sandbox)
# make dist, deb        packages, in ./dist (see docs/releasing.md)

TOP := $(patsubst %/,%,$(dir $(firstword $(MAKEFILE_LIST))))
sources = $(sort $(patsubst $(TOP)/%,%,$(wildcard $(addprefix $(TOP)/,$(1)))))

EXTENSION = idgen
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(TOP)/idgen.control)

MODULE_big = idgen
OBJS = $(patsubst %.c,%.o,$(filter-out src/cluster/libpq/%,$(call sources,src/*.c src/*/*.c src/*/*/*.c)))
PG_CPPFLAGS = -I$(TOP)/src -DIDGEN_VERSION='"$(EXTVERSION)"'

# Servers load libraries into one global namespace, where libuuid and other ID
# extensions use names like ours. JIT inlining cannot link to hidden symbols,
# so no bitcode is built.
PG_CFLAGS = -fvisibility=hidden
override with_llvm = no

# The install script, and an update straight from each release.
RELEASES := $(shell sed -n 's/^\([0-9.]*\) .*/\1/p' $(TOP)/sql/update/releases)
EXTENSION_SCRIPTS = $(patsubst %,sql/idgen--%$(EXTVERSION).sql,$(RELEASES:=--)) sql/idgen--$(EXTVERSION).sql
DATA_built = $(EXTENSION_SCRIPTS) idgen_portable.sql
DATA = $(call sources,prometheus/*.yaml)

REGRESS = $(basename $(notdir $(call sources,test/sql/*.sql)))
REGRESS_OPTS = --inputdir=$(TOP)/test --load-extension=idgen --encoding=UTF8 --no-locale

# These goals install what they lack, so they must work without PGXS.
SUITES = test-clients test-packages test-prometheus test-patroni test-citus
STANDALONE_GOALS = demo cluster-demo test test-slow test-upgrade test-sanitize $(SUITES) \
	torture bench lint dist deb

ifneq ($(filter-out $(STANDALONE_GOALS),$(or $(MAKECMDGOALS),all)),)
PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

OBJ_DIRS = $(sort $(dir $(OBJS)))
$(OBJS): $(call sources,src/*.h src/*/*.h src/*/*/*.h) idgen.control | $(addsuffix .dir,$(OBJ_DIRS))

# Out of tree, VPATH would take the source's folders for ours, so these targets
# have names that it cannot find.
%/.dir:
	@$(MKDIR_P) $*

$(EXTENSION_SCRIPTS): sql/idgen--%.sql: $(filter-out $(DATA_built),$(call sources,sql/* sql/*/* sql/*/*/*)) | sql/.dir
	$(TOP)/sql/assemble $* >$@

idgen_portable.sql: $(filter-out $(DATA_built),$(call sources,portable/* portable/*/* sql/* sql/*/*))
	$(TOP)/portable/assemble >$@

# The second library has a makefile of its own.
LIBPQ_GOALS = all-libpq install-libpq uninstall-libpq clean-libpq
.PHONY: $(LIBPQ_GOALS)
all: all-libpq
install: install-libpq
uninstall: uninstall-libpq
clean: clean-libpq
install-libpq: all-libpq
$(LIBPQ_GOALS):
	$(MAKE) -f $(TOP)/Makefile.libpq $(@:-libpq=)

# pg_regress looks for "expected" where it runs.
ifneq ($(TOP),.)
installcheck: expected/.link
expected/.link:
	@test -e expected || ln -s $(TOP)/expected expected
endif
endif

.PHONY: $(STANDALONE_GOALS)
.DELETE_ON_ERROR:

SANDBOX = $(TOP)/test/harness/sandbox

demo:
	@$(SANDBOX) demo/run

cluster-demo:
	@$(SANDBOX) demo/cluster

test:
	@$(SANDBOX) --tap test/run $(TESTS)

test-slow:
	@$(SANDBOX) --needs test/harness/needs/partitions.sh --tap test/run $(or $(TESTS),$(call sources,test/t/slow/*.pl))

# These tests replace the installed library, so they take turns.
test-upgrade:
	@JOBS=1 $(SANDBOX) --tap --released test/run $(or $(TESTS),$(call sources,test/upgrade/*.pl))

$(SUITES):
	@$(TOP)/test/$(@:test-%=%)/run

test-sanitize:
	@CC=gcc COPT='-fsanitize=address,undefined -fno-sanitize-recover=all' $(SANDBOX) test/tools/sanitize

torture:
	@$(SANDBOX) --tap test/tools/torture $(or $(DURATION),60) $(SEED)

bench:
	@$(SANDBOX) $(if $(filter portable releases all,$(BENCH)),--released) bench/run $(BENCH)

lint:
	@$(TOP)/test/tools/lint

dist deb:
	@$(TOP)/packaging/$@
