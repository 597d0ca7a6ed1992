# Completion for bash. The candidates come from the program, so they match its version.

_holdfast() {
    local current=${COMP_WORDS[COMP_CWORD]} candidate word words=()
    # bash splits --option=value into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    if [[ $current == = ]]; then
        current=
    fi
    COMPREPLY=()
    while IFS=$'\t' read -r candidate _; do
        if [[ $candidate == :files ]]; then
            compopt -o default 2>/dev/null
        elif [[ $candidate == "$current"* && ($candidate != -* || $current == -*) ]]; then
            COMPREPLY+=("$candidate")
        fi
    done < <("${COMP_WORDS[0]}" complete -- "${words[@]}" 2>/dev/null)
}

complete -F _holdfast holdfast
