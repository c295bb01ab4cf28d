# shellcheck shell=bash
# Finds the programs that a make goal needs. On Debian and Ubuntu it installs
# the missing ones; elsewhere it names them.

die() {
	printf 'idgen: %s\n' "$@" >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has_apt() {
	command -v apt-get >/dev/null
}

apt_update_once() {
	[ -n "${apt_updated:-}" ] || as_root apt-get -qq update
	apt_updated=yes
}

missing_packages=()

# need PACKAGE COMMAND...: note Debian's PACKAGE as missing unless COMMAND succeeds.
need() {
	local package=$1
	shift
	"$@" >/dev/null 2>&1 || missing_packages+=("$package")
}

# Debian restarts a cluster when it upgrades the server under it, and creates
# one when it first installs a server. Neither may happen on our account.
install_missing_packages() {
	[ ${#missing_packages[@]} -gt 0 ] || return 0
	has_apt || die "install these first (the names are Debian's): ${missing_packages[*]}"
	[ "$(id -u)" = 0 ] || command -v sudo >/dev/null ||
		die "ask an administrator to install: ${missing_packages[*]}"

	local install=(apt-get -qq --no-install-recommends -o DPkg::Lock::Timeout=600
		-o APT::Get::Upgrade-By-Source-Package=false install "${missing_packages[@]}")
	local no_cluster=/etc/postgresql-common/createcluster.d/idgen-$$.conf
	local plan status=0

	echo "Installing missing packages: ${missing_packages[*]}"
	apt_update_once
	plan=$("${install[@]}" --simulate)
	if grep -Eq '^Inst postgresql-[0-9]+ \[' <<<"$plan"; then
		die "that would upgrade PostgreSQL and restart its clusters; install them when it suits you"
	fi

	as_root mkdir -p "${no_cluster%/*}"
	echo 'create_main_cluster = false' | as_root tee "$no_cluster" >/dev/null
	as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		"${install[@]}" --yes >/dev/null || status=$?
	as_root rm -f "$no_cluster"
	missing_packages=()
	return $status
}

# install_without_services SERVICE...: installs what is missing, and leaves these
# services stopped and disabled. Debian starts and enables a service as it is
# installed, so name those whose packages are among the missing.
install_without_services() {
	local service
	install_missing_packages
	for service in "$@"; do
		as_root /usr/sbin/invoke-rc.d --quiet "$service" stop
		as_root /usr/sbin/update-rc.d "$service" disable
	done
}
