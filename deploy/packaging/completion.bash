# shellcheck shell=bash
# Completion for bufd's programs. Commands, flags and passes come from --help, so they are never out of date.

_bufd_words() {
    local program=$1 word=$2 flag=$3 command=
    [[ ${program##*/} == bufctl && $COMP_CWORD -gt 1 ]] && command=${COMP_WORDS[1]}
    if [[ $flag == -p || $flag == --pipeline || $flag == --pass-pipeline ]]; then
        echo upstream default compact
    elif [[ $flag == --emit ]]; then
        echo mlir generic json none
    elif [[ $flag == --input ]]; then
        echo mlir json
    elif [[ $word == -* ]]; then
        "$program" ${command:+"$command"} --help 2>/dev/null | grep -oE -- '--[a-z][a-z0-9-]*'
    elif [[ ${program##*/} == bufctl && -z $command ]]; then
        "$program" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p'
    fi
}

_bufd() {
    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash splits --flag=value into three words.
    [[ $word == = ]] && word=
    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}
    mapfile -t COMPREPLY < <(compgen -W "$(_bufd_words "$1" "$word" "$flag")" -- "$word" | sort -u)
}

complete -o default -F _bufd bufd bufd-opt bufctl bufd-lsp
