# Shows a reply of /v1/compile: the IR, the diagnostics, and the first conflicts with their lines of $source.
5 as $most
| ($source | split("\n")) as $lines
| def excerpt($role):
    if .line then "  \($role) at \($file):\(.line):\(.column)\n      \($lines[.line - 1] | sub("^\\s+"; "") | .[:110])"
    else "  \($role) at \($file):\(.pointer // "")" end;
  (.module // empty | rtrimstr("\n")),
  (.diagnostics[]?.rendered | rtrimstr("\n")),
  (.report.conflicts // empty
   | "Conflicts: \(length)\(if length > $most then "; the first \($most):" else "" end)",
     (.[:$most][] | "", (.definition | excerpt("defined")), (.write | excerpt("overwritten")), (.read | excerpt("still read"))))
