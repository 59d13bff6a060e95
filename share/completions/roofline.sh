# shellcheck shell=bash
_roofline() {
  mapfile -t COMPREPLY < <(roofline complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _roofline roofline
