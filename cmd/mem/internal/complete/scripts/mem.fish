# Completion for mem. In ~/.config/fish/config.fish: mem completion fish | source
function __mem_complete
    set -l words (commandline -opc | string replace -r '^~/' -- "$HOME/")
    set -l token (commandline -ct)
    set -l lines ($words[1] completion --words -- $words[2..] "$token" 2>/dev/null)

    # In --flag=value, mem completes the value and fish wants the whole word.
    set -l flag (string match -r -- '^-[^=]*=' "$token")
    if test "$lines[1]" = files
        set lines files (__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$token"))
    end
    for line in $lines[2..]
        printf '%s%s\n' "$flag" $line
    end
end

complete -c mem -e
complete -c mem -f -a '(__mem_complete)'
