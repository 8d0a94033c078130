package host

var copilotModel = ModelCommand{
	// An empty list of tools would mean all of them.
	Args: []string{
		"--silent", "--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions", "--no-ask-user", "--no-remote-export",
	},
	Overhead: 2000,
}
