# shellcheck shell=bash
# Completion for relix. Commands and options are read from --help, so they are always current.

_relix()
{
    local program=$1 word=$2 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices=$("$program" --help | sed -n '/^Options/q; s/^  \([a-z][a-z]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" help "$command" 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _relix relix
