# shellcheck shell=bash
# Chooses the PostgreSQL installation to build against. Needs packages.sh.

# The newest supported server that Debian's packages have installed, else the
# one they would install.
debian_major() {
	local major
	for major in 18 17 16 15 14; do
		if [ -x "/usr/lib/postgresql/$major/bin/postgres" ]; then
			echo "$major"
			return
		fi
	done
	apt_update_once >&2
	apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p'
}

# Headers of a later minor release can call functions that the installed server
# lacks, so those of its own release are preferred while apt still has them.
need_debian_server() {
	local headers=postgresql-server-dev-$1 version
	need "postgresql-$1" test -x "/usr/lib/postgresql/$1/bin/postgres"
	if [ ! -e "/usr/include/postgresql/$1/server/postgres.h" ]; then
		apt_update_once
		version=$(dpkg-query --show --showformat '${Version}' "postgresql-$1" 2>/dev/null) || true
		if apt-cache madison "$headers" | grep -F " $version |" >/dev/null && [ -n "$version" ]; then
			headers+="=$version"
		fi
		need "$headers" false
	fi
	need libpq-dev test -e /usr/include/postgresql/libpq-fe.h
	[ "$1" -lt 16 ] || need libkrb5-dev test -e /usr/include/gssapi/gssapi.h
	PG_CONFIG=/usr/lib/postgresql/$1/bin/pg_config
}

# Sets PG_CONFIG, unless it is set, and installs that server along with whatever
# else has been noted as missing.
provide_postgres() {
	need gcc command -v "${CC:-cc}"
	need libc6-dev "${CC:-cc}" -E -include stdio.h -x c /dev/null
	if [ -z "${PG_CONFIG:-}" ] && has_apt; then
		need_debian_server "${PG_MAJOR:-$(debian_major)}"
	fi
	: "${PG_CONFIG:=pg_config}"
	install_missing_packages

	command -v "$PG_CONFIG" >/dev/null ||
		die "$PG_CONFIG is missing: install PostgreSQL 14 to 18 with its server headers, or set PG_CONFIG"
	[ -x "$("$PG_CONFIG" --bindir)/postgres" ] ||
		die "the PostgreSQL server is missing from $("$PG_CONFIG" --bindir)"
	[ -e "$("$PG_CONFIG" --includedir-server)/postgres.h" ] ||
		die "PostgreSQL's server headers are missing from $("$PG_CONFIG" --includedir-server)"
	[ -e "$("$PG_CONFIG" --includedir)/libpq-fe.h" ] ||
		die "libpq's headers are missing from $("$PG_CONFIG" --includedir)"
}

# Prints the major to take from conda-forge, and fails if there is no need.
# Its builds cannot be copied, so one named by PG_CONFIG is installed afresh.
conda_major() {
	if [ -n "${PG_CONFIG:-}" ]; then
		[ -d "$("$PG_CONFIG" --bindir 2>/dev/null)/../conda-meta" ] &&
			"$PG_CONFIG" --version | sed 's/[^0-9]*\([0-9]*\).*/\1/'
	else
		[ -n "${PG_MAJOR:-}" ] && [ ! -x "/usr/lib/postgresql/$PG_MAJOR/bin/postgres" ] &&
			echo "$PG_MAJOR"
	fi
}

# provide_conda_postgres MAJOR PREFIX: with the compiler that it was built for.
provide_conda_postgres() {
	command -v micromamba >/dev/null ||
		die "PostgreSQL $1 is not installed: set PG_CONFIG, or install micromamba to get it from conda-forge"
	echo "Unpacking PostgreSQL $1 from conda-forge"
	MAMBA_REGISTER_ENVS=false micromamba create --yes --quiet --prefix "$2" \
		--override-channels --channel conda-forge \
		"postgresql=$1" gcc_linux-64 sysroot_linux-64=2.17
	PG_CONFIG=$2/bin/pg_config
}

# Prints the directory of PostgreSQL's TAP modules. Builds from conda-forge
# have none, and those of one major drive all the others.
tap_modules() {
	local dir
	for dir in "$(dirname "$("$PG_CONFIG" --pgxs)")/../test/perl" \
		/usr/lib/postgresql/*/lib/pgxs/src/test/perl; do
		if [ -e "$dir/PostgreSQL/Test/Cluster.pm" ]; then
			echo "$dir"
			return
		fi
	done
	return 1
}

libfaketime() {
	compgen -G '/usr/lib/*/faketime/libfaketime.so.1' ||
		compgen -G '/usr/lib*/faketime/libfaketime.so.1' ||
		compgen -G '/usr/local/lib/faketime/libfaketime.so.1'
}

pgbouncer_path() {
	PATH=$PATH:/usr/sbin command -v pgbouncer
}

provide_pgbouncer() {
	! pgbouncer_path >/dev/null || return 0
	need pgbouncer pgbouncer_path
	install_without_services pgbouncer
}

# Installs what TAP tests need, and tells them where it is.
provide_tap() {
	need perl command -v prove
	need libipc-run-perl perl -MIPC::Run -e 1
	need libfaketime libfaketime
	need postgresql-client tap_modules
	install_missing_packages
	provide_pgbouncer

	PERL5LIB=$(tap_modules)${PERL5LIB:+:$PERL5LIB}
	LIBFAKETIME=$(libfaketime | head -n 1)
	IDGEN_PGBOUNCER=$(pgbouncer_path)
	export PERL5LIB LIBFAKETIME IDGEN_PGBOUNCER
}
