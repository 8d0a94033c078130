package shell

import "github.com/mem-engine/mem/internal/text"

var (
	// isWrapper: words before a command that do not change what it does for the project.
	isWrapper = text.Set(`time env nice nohup exec command sudo stdbuf then do else { } !`)

	// isUtility: programs for looking around and moving files, the same in every project.
	isUtility = text.Set(`
		[ [[ . ack ag alias apply_patch awk base64 basename bat break case cat cd chmod chown clear cmp code column
		comm continue cp curl cut date df diff dig dir dirname done du echo elif esac eval exit export false fd fi
		file find for gh git glab grep gzip head hexdump hostname id if jq kill killall less ln local ls lsof man md5
		md5sum mkdir mktemp more mv nc netstat nl nslookup od open paste patch perl pgrep ping pkill popd print printenv
		printf ps pushd pwd read readlink realpath return rg rm rmdir scp sed seq set sha256sum shasum sleep sort
		screen source ss ssh ssh-add stat strings tail tar tee test tmux touch tr trap tree true type uname uniq unset unzip wait wc wget
		whereis which while whoami xargs xxd yq zip`)

	isCmdletVerb = text.Set(`Add Clear Compare Copy ForEach Get Measure Move New Out Pop Push Remove Rename Select Set Start Stop Test Where Write`)

	// isPublishing: words with which git and gh change a history or a server.
	isPublishing = text.Set(`commit push pull merge rebase reset revert checkout switch cherry-pick stash tag create close`)

	// isViewer: utilities whose names are no tool's subcommand, and so mark a wrapper that is not listed.
	isViewer = text.Set(`git gh cat grep rg ls find head tail curl`)

	// isRunner: words that hand over to the next one, which names the real task.
	isRunner = text.Set(`run exec x dlx -m npx bunx uvx compose bundle`)

	// isLauncher: programs that find a project's own copy of the tool that they are given.
	isLauncher = text.Set(`npx bunx bun pnpm yarn uv uvx poetry bundle python python3`)

	// isCompiler: tools whose "run" runs the project itself.
	isCompiler = text.Set(`go cargo dotnet swift zig flutter`)

	// isTask: names of the jobs that every project has, and of well-known tools that do only such a job.
	isTask = text.Set(`
		test tests build lint check checks fmt format vet typecheck types compile bench dev start serve install ci e2e
		migrate run main cli app server manage generate deploy release package verify coverage clippy tidy up sync
		watch make tsc pytest unittest jest vitest mocha rspec phpunit tox nox eslint prettier biome ruff mypy pyright
		black flake8 rubocop gofmt shellcheck mvn gradle gradlew cmake ctest rake rails xcodebuild`)

	// isStandard: the jobs of a compiler's tool, tests aside, that are the same in every project.
	isStandard = text.Set(`build check vet fmt clippy mod restore`)

	// isManifestEnding: endings of what describes a package or a tool's settings.
	isManifestEnding = text.Set(`.json .toml .yml .yaml .xml .csproj .sln .Tests .xcodeproj .gradle`)

	// isServing: names of the jobs that do not end.
	isServing = text.Set(`dev start serve server runserver watch up`)

	// isInquiry: arguments that ask a tool about itself or look something up.
	isInquiry = text.Set(`
		--help -h help --version version -V doc list ls env info view show why search which where tasks status current logs ps -c -e -p
		--eval - --list`)

	// isListing: the inquiries that can follow a subcommand, as in "docker image ls".
	isListing = text.Set(`list ls info show status current version`)

	// isSupplying: names of the jobs that provide what other jobs need.
	isSupplying = text.Set(`install add ci sync download restore up`)

	// isInstallPlace: flags that say only where or how a package is added.
	isInstallPlace = text.Set(`-D --save-dev --dev -g --global -U --upgrade --user`)

	// isSelector: flags whose value picks out some of the tests.
	isSelector = text.Set(`-run --run -k -t -g --grep --filter --testNamePattern --testPathPattern --test-name-pattern -only-testing`)

	// isPackageTool: programs that run a task in one package or folder of many.
	isPackageTool = text.Set(`npm pnpm yarn bun turbo make uv go`)

	// isScope: flags before a task whose value names a package or a folder of the project.
	isScope = text.Set(`--filter -F -w --workspace -C --prefix --cwd --dir --directory`)

	// isCosmetic: flags that change only how much is printed.
	isCosmetic = text.Set(`-- -v -vv -q -s --verbose --quiet --silent --no-color --color --nocapture`)
)

// failureMarks show in the output of a command that failed, even where a pipe hid its status.
var failureMarks = []string{
	"FAIL", "ERROR", "error:", "Error:", "error[", "error TS", "ERR!", "npm error", "ERR_", "panic:", "Traceback (", "fatal:",
	"command not found", " failing\n", " failed, ", " failed in ",
}

// absenceMarks show in the output of a command that no longer exists.
var absenceMarks = []string{
	"command not found", "missing script", "no rule to make target", "unknown command", "no such command",
	"no such task", "no task ", "script not found", "_no_script",
	"task not found", "does not contain recipe", "is not recognized as",
}

// interruptionMarks show in the result of a call that was stopped, and so says nothing of the command.
var interruptionMarks = []string{"sibling tool call errored", "aborted by user", "interrupted by user", "cancelled: parallel tool call", "the user doesn't want to"}

// errorWords mark the line of an output that says what went wrong, the most telling first.
var errorWords = []string{
	"not found", "no such", "cannot", "can't", "could not", "couldn't", "denied", "not permitted", "refused",
	"unknown", "unrecognized", "undefined", "missing", "not set", "no module", "unsupported", "requires",
	"required", "must ", "exclude", "invalid", "timed out", "timeout of", "sigabrt", "sigsegv", "--- fail", "fatal", "panic",
	"error", "failed",
}

// lackMarks show in an error that is mended by installing, starting or pointing at something.
var lackMarks = []string{
	"not found", "no such", "cannot find", "can't find", "could not find", "no module", "not installed",
	"refused", "could not connect", "does not exist", "missing", "not set",
}
