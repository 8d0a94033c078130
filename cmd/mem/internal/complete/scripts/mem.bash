# Completion for mem. In ~/.bashrc: eval "$(mem completion bash)"
_mem() {
	local -a words=()
	local word kind
	local -i i
	# bash makes three words of --flag=value, and mem takes them as two.
	for ((i = 0; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ $word == "=" && ${COMP_WORDS[i - 1]} == -* ]]; then
			((i < COMP_CWORD)) && continue
			word=
		fi
		word=${word#[\"\']}
		word=${word%[\"\']}
		[[ $word == \~/* ]] && word=$HOME${word:1}
		words+=("$word")
	done

	COMPREPLY=()
	{
		read -r kind
		while IFS=$'\t' read -r word _; do
			COMPREPLY+=("$word")
		done
	} < <("${words[0]}" completion --words -- "${words[@]:1}" 2>/dev/null)
	if [[ $kind == files ]]; then
		compopt -o default 2>/dev/null
	fi
	return 0
}

# bash 3 has no compopt, so it offers files wherever mem offers nothing.
if ((BASH_VERSINFO[0] > 3)); then
	complete -F _mem mem
else
	complete -o default -F _mem mem
fi
