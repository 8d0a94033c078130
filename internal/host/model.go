package host

// ModelCommand runs a host's own program as mem's model. The prompt holds
// untrusted text, so it runs with its tools, MCP servers and hooks off. It also
// gets a system prompt of one line, in the place of its own of thousands.
type ModelCommand struct {
	// Args are the program's arguments, and Name the model that it is asked for, if any.
	Args []string
	Name string
	// Env and Files are what it needs in its environment and its working folder.
	Env   []string
	Files map[string]string
	// Nested is a variable that the host gives its hooks and MCP servers, and under which it may refuse to start.
	Nested string
	// Overhead is about how many tokens it still adds to each prompt.
	Overhead int
	// Adds, if set, returns the user's instruction file, for a program that sends it with every prompt.
	Adds func(User) string
}

// Unnested returns the variables that let any host start from inside one of its own
// sessions. A command of the user's own needs them too, since it may run a host.
func Unnested() (env []string) {
	for _, h := range All {
		if h.Model != nil && h.Model.Nested != "" {
			env = append(env, h.Model.Nested+"=")
		}
	}
	return env
}

const (
	systemPrompt = "Do what the system section of the message says. You have no tools."
	// systemFile holds that in the working folder.
	systemFile = "system.md"
)
