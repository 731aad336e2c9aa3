# shellcheck shell=bash
# The rule for includes between the folders of src. docs/architecture.md gives their jobs.

# Each may include only itself and those before it.
LAYERS="support ir domain read flow run prove analysis irlens.h document report cli"
# HEADERS:LAST, for headers that no layer after LAST may include.
PRIVATE_HEADERS="flow/solver.h:flow run/frame.h:run document/state.h:document analysis/calls/:document"

# Usage: misplaced_includes SOURCE_FOLDER. Prints each include that breaks the rule.
misplaced_includes() (
  cd "$1" || exit
  grep -rn '^ *# *include *"' . | awk -F '"' -v layers="$LAYERS" -v private="$PRIVATE_HEADERS" '
    function layer_of(path) { sub(/^\.\//, "", path); sub(/[\/:].*/, "", path); return path }
    BEGIN {
      for (i = split(layers, names, " "); i > 0; i--) rank[names[i]] = i
      for (i = split(private, rules, " "); i > 0; i--) { split(rules[i], parts, ":"); last_user[parts[1]] = parts[2] }
    }
    {
      user = layer_of($1); used = layer_of($2); place = $1; sub(/: *#.*/, "", place)
      if (!(user in rank)) print place ": " user " is not among the layers"
      else if ($2 ~ /(^|\/)\.\.?\//) print place ": " $2 " is not named from the root of src"
      else if (used in rank && rank[used] > rank[user]) print place ": " user " may not include " $2
      for (header in last_user)
        if (index($2, header) == 1 && user in rank && rank[user] > rank[last_user[header]]) print place ": " $2 " is private"
    }'
)
