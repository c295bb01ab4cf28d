# shellcheck shell=bash
# What building the Debian package takes. Needs test/harness/packages.sh.
. test/harness/postgres.sh

# Sets PG_MAJOR, unless it is set, and installs the tools along with whatever
# else has been noted as missing.
provide_debian_build() {
	has_apt || die "the Debian package is built on Debian or Ubuntu; elsewhere, run make install"
	: "${PG_MAJOR:=$(debian_major)}"
	if [ ! -x "/usr/lib/postgresql/$PG_MAJOR/bin/postgres" ]; then
		apt_update_once
		apt-cache show "postgresql-server-dev-$PG_MAJOR" >/dev/null 2>&1 ||
			die "apt has no PostgreSQL $PG_MAJOR to build a package for: add a source that does, or change PG_MAJOR"
	fi

	need git command -v git
	need build-essential dpkg --status build-essential
	need debhelper command -v dh
	need libkrb5-dev dpkg --status libkrb5-dev
	need postgresql-server-dev-all command -v pg_buildext
	need_debian_server "$PG_MAJOR"
	install_missing_packages
}
