#!/usr/bin/env bash
# Lints the given files, or every file that git knows or could add.
# Usage, from the package's folder: tools/lint.sh [file ...]
#   R      lintr
#   C++    clang-format; on .cpp files also clang-tidy, and -Wall -Wextra under Clang and GCC
#   shell  shellcheck
set -euo pipefail

if (($# == 0)); then
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
else
  files=("$@")
fi

r_files=() cpp_files=() sources=() scripts=()
for file in "${files[@]}"; do
  case $file in
    *RcppExports*) ;;
    *.R | *.Rmd) r_files+=("$file") ;;
    src/all_*.cpp) cpp_files+=("$file") ;;
    *.cpp) cpp_files+=("$file") sources+=("$file") ;;
    *.h) cpp_files+=("$file") ;;
    *.sh | .ci/run) scripts+=("$file") ;;
  esac
done

status=0
if ((${#r_files[@]})); then Rscript tools/lint.R "${r_files[@]}" || status=1; fi
if ((${#scripts[@]})); then shellcheck "${scripts[@]}" || status=1; fi
if ((${#cpp_files[@]})); then clang-format --dry-run --Werror "${cpp_files[@]}" || status=1; fi

# Nearly all the time goes to Armadillo's headers, so the files are compiled as one. Where that
# fails, be it only that two files use the same private name, each half is tried alone.
compile_together() {
  local unit=$work/unit.cpp
  printf '#include "%s"  // NOLINT\n' "${@/#/$PWD/}" >"$unit"
  if g++ -S -o /dev/null "${flags[@]}" -Wno-subobject-linkage "$unit" 2>"$work/errors"; then
    # clang-tidy reports Clang's own warnings too. It also counts those that it hides.
    clang-tidy --quiet --config-file=.clang-tidy "$unit" -- "${flags[@]}" 2>&1 |
      sed '/ warnings\? generated\.$/d' || status=1
  elif (($# > 1)); then
    compile_together "${@:1:$#/2}"
    compile_together "${@:$#/2+1}"
  else
    cat "$work/errors"
    status=1
  fi
}

if ((${#sources[@]})); then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  # As system headers, those of R, Rcpp and Armadillo raise no warnings.
  mapfile -t flags < <(
    Rscript -e 'headers <- file.path(find.package(c("Rcpp", "RcppArmadillo")), "include")' \
      -e 'writeLines(paste0("-isystem", c(R.home("include"), headers)))'
    grep -v '^#' src/Makevars | tr ' ' '\n' | grep '^-D'
  )
  flags+=(-std=c++17 -DNDEBUG -Isrc -Wall -Wextra -Werror)
  for folder in $(dirname "${sources[@]}" | sort -u); do
    mapfile -t group < <(printf '%s\n' "${sources[@]}" | grep -xE "($folder/)?[^/]+")
    compile_together "${group[@]}"
  done
fi

((status == 0)) && echo "No lints in $((${#r_files[@]} + ${#cpp_files[@]} + ${#scripts[@]})) files."
exit $status
