package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// longestTask is the length past which a command is a one-off script.
const longestTask = 160

// IsWork reports whether the command could be one by which a project is built,
// checked or run, as opposed to looking around, an inline script or a scratch file.
func (c Command) IsWork() bool {
	if isUtility(c.Program()) || isCmdlet(c.Program()) || c.Input != "" || strings.Contains(c.Dir, "\n") || len(c.String()) > longestTask || strings.ContainsAny(c.Args[0][:1], `-"'`) {
		return false
	}
	for i, arg := range c.Args {
		if strings.ContainsAny(arg, "\n`$…") || isScratch(arg) || isHash(arg) || i > 0 && isInline(c.Args[i-1], arg) || c.inquiresAt(i) {
			return false
		}
	}
	return true
}

// inquiresAt reports whether the i-th argument has the command only look something up.
func (c Command) inquiresAt(i int) bool {
	arg, last := c.Args[i], i == len(c.Args)-1
	switch {
	case i == 0:
		return false
	case arg == "--help", arg == "--version", arg == "-list":
		return true
	case arg == "-v": // which elsewhere asks for more output
		return last && (i == 1 || c.Args[i-2] == "--") && !isTask(path.Base(c.Args[i-1])) && !c.IsRoutine()
	case i == 1:
		return isInquiry(arg) || isViewer(arg) || last && arg == "run" && isPackageTool(c.Program()) // that lists the scripts
	}
	return i == 2 && !isRunner(c.Args[1]) && (isListing(arg) || isViewer(arg) || strings.HasPrefix(arg, "list-"))
}

// isInline reports whether an argument hands a script to the word before it.
func isInline(before, arg string) bool {
	return arg == "-c" && strings.HasSuffix(before, "sh") || (before == "runner" || before == "eval") && strings.ContainsAny(arg, `"'`)
}

// isHash reports whether an argument is a commit's id or the like, which ties a command to one occasion.
func isHash(arg string) bool {
	return len(arg) >= 7 && strings.Trim(arg, "0123456789abcdef") == "" && strings.ContainsAny(arg, "abcdef") && strings.ContainsAny(arg, "0123456789")
}

// LooksAround reports whether the command only reads or copies files. Its failure
// means no more than "not found", and its success nothing.
func (c Command) LooksAround() bool {
	if slices.ContainsFunc(c.Removed(), func(file string) bool { return !isScratch(file) }) {
		return false
	}
	if c.Program() == "git" || c.Program() == "gh" {
		return !slices.ContainsFunc(c.Args, isPublishing)
	}
	return isUtility(c.Program()) || isCmdlet(c.Program())
}

// isCmdlet reports whether the program is one of PowerShell's utilities, such as Get-Content.
func isCmdlet(program string) bool {
	verb, _, found := strings.Cut(program, "-")
	return found && isCmdletVerb(verb)
}

// isScratch reports whether the path is in a folder for temporary files.
func isScratch(path string) bool {
	return text.HasAnyPrefix(path, "/tmp", "/var/", "/private/", "/dev/stdin")
}

// NamesScratch reports whether a line of output names such a path.
func NamesScratch(line string) bool {
	return slices.ContainsFunc(strings.Fields(line), func(word string) bool { return isScratch(strings.TrimLeft(word, `'"(`)) })
}

// Task names what the command does, without saying how or to what: "go test"
// for any such command, and "npm lint" with or without "run".
func (c Command) Task() string {
	program := c.Program()
	for i, arg := range c.unscoped() {
		if isRunner(arg) && (arg != "run" || !isCompiler(program)) {
			continue
		}
		script := i == 0 && strings.Contains(arg, ".") && !isTask(program)
		if strings.HasPrefix(arg, "-") || !script && strings.ContainsAny(arg, `/."'=`) {
			break
		}
		return program + " " + arg[strings.LastIndexByte(arg, '/')+1:]
	}
	return program
}

// Job returns a task without the launcher that finds its tool: "tsc" for "npx tsc".
func Job(task string) string {
	if program, job, _ := strings.Cut(task, " "); job != "" && isLauncher(program) {
		return job
	} else if strings.Contains(program, "test") && strings.Contains(program, ".") {
		return program // what follows a script of tests picks among them
	}
	return task
}

// Folder returns the folder that the command works in, by a cd or by the manifest that it names.
func (c Command) Folder() string {
	if at := slices.Index(c.Args, "--manifest-path"); at > 0 && at+1 < len(c.Args) && strings.Contains(c.Args[at+1], "/") {
		return path.Join(c.Dir, path.Dir(c.Args[at+1]))
	}
	return c.Dir
}

// unscoped returns the arguments without the "--filter web" of "pnpm --filter web build".
func (c Command) unscoped() []string {
	if len(c.Args) > 3 && isScope(c.Args[1]) && isPackageTool(c.Program()) {
		return c.Args[3:]
	}
	return c.Args[1:]
}

// IsRoutine reports whether the command names a job that every project has, such as test or build.
func (c Command) IsRoutine() bool {
	task := c.Task()
	args := slices.DeleteFunc(slices.Clone(c.Args), isInstallPlace)
	if at := slices.Index(args, "install"); at > 0 && at+1 < len(args) && !text.HasAnyPrefix(args[at+1], "-", ".") {
		return false // it adds one package
	}
	if len(c.Args) > 2 && isRunner(c.Program()) {
		task += " " + c.Args[2]
	}
	return slices.ContainsFunc(strings.FieldsFunc(task, func(r rune) bool { return strings.ContainsRune(" :-_.", r) }), isTask)
}

// IsCommonplace reports whether anyone who knows the tool would guess the command:
// it installs what the manifest lists, or is a compiler's own job with no settings.
func (c Command) IsCommonplace() bool {
	program, job, _ := strings.Cut(c.Task(), " ")
	if at := slices.Index(c.Args, "-p"); program == "cargo" && at > 0 && at+1 < len(c.Args) { // one crate, where it could be any
		c.Args = slices.Concat(c.Args[:at], c.Args[at+2:])
	}
	plain := c.Shape() == c.Task()
	return program == "gofmt" || plain && (isCompiler(program) && isStandard(job) || len(c.Args) == 2 && isSupplying(job) && program != "make")
}

// Shape is the task with the settings that change how it runs. Two commands of
// one shape differ only in their targets and in how much they print.
func (c Command) Shape() string {
	settings := slices.Clone(c.Env)
	for i := 1; i < len(c.Args); i++ {
		flag, value, joined := strings.Cut(c.Args[i], "=")
		if !strings.HasPrefix(flag, "-") && !isAssignment(c.Args[i]) || isCosmetic(flag) {
			continue
		}
		if !joined && i+1 < len(c.Args) && !strings.ContainsAny(c.Args[i+1], "-/.") {
			i++
			value = c.Args[i]
		}
		if isSelector(flag) {
			value = ""
		}
		settings = append(settings, flag+"="+value)
	}
	slices.Sort(settings)
	return strings.Join(append([]string{c.Task()}, settings...), " ")
}

// IsNarrow reports whether the command picks out particular tests by name.
func (c Command) IsNarrow() bool {
	if slices.Contains(c.Args, "build") { // where -t names what is built
		return false
	}
	return slices.ContainsFunc(c.unscoped(), func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return isSelector(flag) || strings.Contains(arg, "::")
	})
}

// Targets returns the arguments that name files of the project.
func (c Command) Targets() []string {
	return slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool {
		return !strings.ContainsAny(arg, "/.") || strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "/dev/")
	})
}

// NamesSources reports whether the command works on particular files, other than
// a script that it runs and those that describe a package or a tool's settings.
func (c Command) NamesSources() bool {
	return slices.ContainsFunc(c.Targets(), func(file string) bool {
		ending := path.Ext(file)
		return len(ending) > 1 && !isManifestEnding(ending) && !strings.ContainsAny(file, "*@") && !strings.HasSuffix(c.Task(), path.Base(file))
	})
}

// RunsAllTests reports whether the command runs tests, and does not pick among them.
func (c Command) RunsAllTests() bool {
	return strings.Contains(c.Task(), "test") && !c.IsNarrow() &&
		!slices.ContainsFunc(c.Targets(), func(target string) bool { return target != "./..." && target != "." })
}

// Supplies reports whether the command installs or starts what other commands need.
func (c Command) Supplies() bool {
	_, job, _ := strings.Cut(c.Task(), " ")
	return isSupplying(job[strings.LastIndexByte(job, ':')+1:]) // as in "web:install"
}

// Installs reports whether the command adds packages, which are then there for good.
func (c Command) Installs() bool {
	return !isTask(c.Program()) && (slices.Contains(c.Args, "install") || slices.Contains(c.Args, "add")) // "mvn install" builds
}

// Wraps reports whether a line is another with only a program's name before it, such as an output filter's.
func Wraps(line, other string) bool {
	wrapper, found := strings.CutSuffix(line, " "+other)
	return found && !strings.ContainsAny(wrapper, "=&") && !slices.ContainsFunc(strings.Fields(wrapper), isRunner)
}

// IsServer reports whether the command is meant to keep running.
func (c Command) IsServer() bool {
	return slices.ContainsFunc(c.Args, isServing)
}

// Unselected returns the command with "…" for the names of the tests that it picks out.
func (c Command) Unselected() Command {
	if !strings.Contains(c.Task(), "test") {
		return c
	}
	c.Args = slices.Clone(c.Args)
	if last := len(c.Args) - 1; c.Program() == "cargo" && last > 1 && c.Args[1] == "test" && c.Args[last][0] != '-' && c.Args[last-1][0] != '-' {
		c.Args[last] = "…" // its filter has no flag
	}
	if !c.IsNarrow() {
		return c
	}
	for i, arg := range c.Args {
		flag, _, joined := strings.Cut(arg, "=")
		switch {
		case !isSelector(flag) || i < len(c.Args)-len(c.unscoped()):
		case joined:
			c.Args[i] = flag + "=…"
		case i+1 < len(c.Args):
			c.Args[i+1] = "…"
		}
	}
	return c
}
