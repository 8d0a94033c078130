#compdef mem
# Completion for mem. In ~/.zshrc, after compinit: eval "$(mem completion zsh)"
_mem() {
	local -a typed lines choices
	typed=("${(@Q)words[1,CURRENT-1]}" "$PREFIX")
	typed=("${(@)typed/#\~\//$HOME/}")
	lines=("${(@f)$("$typed[1]" completion --words -- "${(@)typed[2,-1]}" 2>/dev/null)}")

	compset -P '-[^=]#='
	if [[ $lines[1] == files ]]; then
		_files
	else
		choices=("${(@)${(@)lines[2,-1]%$'\t'}/$'\t'/:}")
		_describe mem choices
	fi
}

# As the file _mem in fpath, this script is the function's first call.
if [[ $funcstack[1] == _mem ]]; then
	_mem "$@"
else
	compdef _mem mem
fi
