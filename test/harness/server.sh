# shellcheck shell=bash
# Throwaway servers for scripts that run in the sandbox, which also stops them.

export PGHOST=$SANDBOX PGPORT=5432 PGUSER=postgres PGDATABASE=postgres

# start_server NAME PORT [SETTING...]: a new server, on a Unix socket only.
start_server() {
	local data=$SANDBOX/$1 port=$2
	shift 2
	initdb --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale "$data" >/dev/null
	printf '%s\n' "port = $port" "listen_addresses = ''" \
		"unix_socket_directories = '$SANDBOX'" "$@" >>"$data/postgresql.conf"
	pg_ctl --silent -D "$data" -l "$data.log" start
}
