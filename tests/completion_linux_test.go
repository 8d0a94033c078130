package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tabbed holds what is typed before a tab, and the words that the line then has.
var tabbed = map[string]string{
	"mem synt":                         "mem|synthesize",
	"mem contract beg":                 "mem|contract|begin",
	"mem install ge":                   "mem|install|gemini",
	"mem view --no":                    "mem|view|--no-open",
	"mem show --project sh":            "mem|show|--project|shop",
	"mem show --project=sh":            "mem|show|--project=shop",
	"mem show --project=":              "mem|show|--project=shop",
	"mem --project=shop show 4":        "mem|--project=shop|show|4-pitfalls",
	"mem show --config 'my own.toml' ": "mem|show|--config|my own.toml|auth",
	"mem show --config ~/home.toml ":   "mem|show|--config|~/home.toml|auth",
	"mem ingest my":                    "mem|ingest|my own.toml",
	"mem show --config=my":             "mem|show|--config=my own.toml",
	"mem search my":                    "mem|search|my",
}

// shellOf returns a shell, not yet started, of a user who has mem on the PATH. It skips the test if there is none.
func shellOf(t *testing.T, name string, args ...string) (cmd *exec.Cmd, home string) {
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(name + " is not on the PATH")
	}
	u := newUser(t)
	u.ok("ingest", "--project", "shop", u.save(firstDay()))
	u.write("app/my own.toml", authQuery)
	u.write("home.toml", authQuery)
	cmd = u.program(name, args...)
	cmd.Env = append(cmd.Env, "TERM=vt100", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	return cmd, u.home
}

func TestTabInBashAndZsh(t *testing.T) {
	t.Parallel()
	const compinit = "bindkey -e; autoload -U compinit; compinit -u -D"
	for name, shell := range map[string]struct{ command, setup string }{
		"bash":           {"bash --norc --noprofile", `eval "$(mem completion bash)"`},
		"zsh":            {"zsh -f", compinit + `; eval "$(mem completion zsh)"`},
		"zsh with fpath": {"zsh -f", "mkdir ~/fn; mem completion zsh >~/fn/_mem; fpath+=~/fn; " + compinit},
	} {
		t.Run(name, func(t *testing.T) {
			words := strings.Fields(shell.command)
			cmd, home := shellOf(t, words[0], words[1:]...)
			s := startOnScreen(t, cmd)
			s.typeKeys(shell.setup + `; PS1=rea''dy:; words() { local IFS='|'; printf '%s' "<" "<$*>" ">"; }` + "\n")
			for line, want := range tabbed {
				s.until("ready:")
				// After the tab, Ctrl-A goes to the start of the line, to have it printed and not run.
				s.typeKeys(line + "\t\x01words \r")
				s.until("<<")
				assert.Equal(t, want, strings.Replace(s.until(">>"), home, "~", 1))
			}
		})
	}
}

func TestTabInFish(t *testing.T) {
	t.Parallel()
	cmd, _ := shellOf(t, "fish", "--no-config", "-c",
		`mem completion fish | source; for line in $argv; echo (complete -C $line | string split -f1 \t); end`)
	var want strings.Builder
	for line, words := range tabbed {
		cmd.Args = append(cmd.Args, line)
		if last := words[strings.LastIndex(words, "|")+1:]; !strings.HasSuffix(line, " "+last) {
			want.WriteString(last)
		}
		want.WriteString("\n")
	}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, want.String(), string(out))
}
