#!/usr/bin/env bash
# Looks for memory errors, undefined behaviour, leaks and data races in the C++. Linux and GCC.
# Usage, from the package's folder: tools/sanitize.sh [address|thread|gctorture [pattern ...]]
#   address    the tests and interrupted fits under AddressSanitizer and UBSan, then a leak check
#   thread     the same under ThreadSanitizer
#   gctorture  the examples and tests, collecting garbage at every allocation inside the bindings
# With no mode, all three run. Patterns choose test files, as for tools/test.R.
set -euo pipefail

if (($# == 0)); then
  for mode in address thread gctorture; do "$0" $mode; done
  exit
fi
mode=$1
shift

case $mode in
  address) flags="-fsanitize=address,undefined,float-cast-overflow" runtime=libasan.so ;;
  thread) flags=-fsanitize=thread runtime=libtsan.so ;;
  gctorture) flags="" ;;
  *) echo "The modes are address, thread and gctorture." >&2 && exit 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/library"
export R_LIBS=$work/library${R_LIBS:+:$R_LIBS}

cat "${R_MAKEVARS_USER:-/dev/null}" >"$work/Makevars"
if [[ $flags ]]; then
  echo "CXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS $flags"
  echo "SHLIB_CXX17LDFLAGS += $flags"
fi >>"$work/Makevars"
# A sanitized library loads only once its runtime has been preloaded.
R_MAKEVARS_USER=$work/Makevars Rscript -e 'source("tools/install.R")' \
  -e 'install_leastsq(".", c("MASS", "testthat", "withr"), "--no-test-load")'

if [[ $mode == gctorture ]]; then
  Rscript tools/sanitize-gctorture.R "$@"
  echo "gctorture: clean"
  exit
fi

# Reports go to files, so that those of child processes count too. GCC's UBSan writes to the
# console regardless, so that is kept as well.
report=log_path=$work/report
export ASAN_OPTIONS=$report:allocator_may_return_null=1:handle_abort=1 LSAN_OPTIONS=exitcode=0
export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=$report:die_after_fork=0

# R is not built with the sanitizer, which must find libstdc++ at the start to follow exceptions.
# Starting R's binary itself keeps the runtime out of R's shell scripts.
sanitized_r() {
  R CMD env LD_PRELOAD="$(g++ -print-file-name="$runtime") $(g++ -print-file-name=libstdc++.so)" \
    "$(R RHOME)/bin/exec/R" --no-echo --no-restore --file="$1" --args "${@:2}" 2>&1 |
    sed -u '/libR\.so/d' | tee -a "$work/console"
}

status=0
sanitized_r tools/sanitize-interrupt.R || status=1
sanitized_r tools/test.R --no-install "$@" || status=1

if grep 'runtime error:' "$work/console"; then status=1; fi
# R and other programs leave memory behind at exit: a leak counts if our code is on its stack.
find "$work" -maxdepth 1 -name 'report.*' -exec sed '/libR\.so/d' {} + | awk -v RS= -v ORS='\n\n' '
  /irect leak of/ { if (/leastsq/) { print; leaked = 1 }; next }
  /ERROR: AddressSanitizer|ThreadSanitizer|Sanitizer.*fatal/ { found = 1 }
  found { print }
  END { exit (found || leaked) }' || status=1

((status == 0)) && echo "$mode: clean"
exit $status
