#!/usr/bin/env bash
# Starts PostgreSQL or Spark on 127.0.0.1, runs its tests against the installed leastsq, and stops it.
#
# Usage: tools/engines.sh [postgres] [spark]     the default is both
#
#   postgres  needs the server's programs (Debian: postgresql) and RPostgres or RPostgreSQL;
#             it tests each of these drivers that is installed
#   spark     needs sparklyr, Java 17 and Spark: SPARK_HOME, or else pyspark's copy
set -euo pipefail

cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
postgres_bin=

# The server refuses to run as root.
as_owner() {
  if ((EUID == 0)); then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

clean_up() {
  if [[ -f $scratch/postgres/postmaster.pid ]]; then
    as_owner "$postgres_bin/pg_ctl" --pgdata "$scratch/postgres" --mode immediate --silent stop
  fi
  rm -rf "$scratch"
}
trap clean_up EXIT

run_tests() { Rscript tools/test.R --no-install --no-skips --engines "$1"; }

test_postgres() {
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
  PGPORT=$(Rscript -e 'cat(sample(20000:29999, 1))')
  PGPASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  export PGHOST=127.0.0.1 PGPORT PGUSER=leastsq PGPASSWORD PGDATABASE=postgres
  echo "$PGPASSWORD" >"$scratch/password"
  if ((EUID == 0)); then chown -R postgres "$scratch"; fi
  as_owner "$postgres_bin/initdb" --pgdata "$scratch/postgres" --username "$PGUSER" --no-sync \
    --auth scram-sha-256 --pwfile "$scratch/password" --encoding UTF8 --locale C >/dev/null
  as_owner "$postgres_bin/pg_ctl" --pgdata "$scratch/postgres" --log "$scratch/log" --silent \
    --options "-h $PGHOST -p $PGPORT -k '' -F" start
  run_tests postgres
}

# sparklyr starts Spark, which ends with the R process.
test_spark() {
  SPARK_HOME=${SPARK_HOME:-$(python3 -c 'import pyspark; print(pyspark.__path__[0])')}
  export SPARK_HOME SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
  run_tests spark
}

(($# > 0)) || set -- postgres spark
for engine in "$@"; do
  case $engine in
    postgres) test_postgres ;;
    spark) test_spark ;;
    *) echo "The engines are postgres and spark, not $engine." >&2 && exit 2 ;;
  esac
done
