# Completion for fish. The candidates come from the program, so they match its version.

function __holdfast_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    for line in ($words[1] complete -- $words[2..] 2>/dev/null)
        if test "$line" = :files
            __fish_complete_path "$current"
        else if string match -qv -- '-*' "$line"; or string match -q -- '-*' "$current"
            printf '%s\n' "$line"
        end
    end
end

complete -c holdfast -f -a '(__holdfast_candidates)'
