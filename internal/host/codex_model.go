package host

import "path/filepath"

var codexModel = ModelCommand{
	// Codex calls -c deprecated, but has no other flag for most of these, and --disable
	// fails on a feature that its version does not know. Its models are always offered
	// the tool that runs scripts; without code_mode_host, that runs none.
	Args: []string{
		"exec", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", "features.shell_tool=false", "-c", "features.unified_exec=false", "-c", "features.code_mode_host=false",
		"-c", "features.hooks=false", "-c", "features.apps=false", "-c", "features.plugins=false", "-c", `web_search="disabled"`,
		"-c", "features.view_image=false", "-c", "features.image_generation=false",
		"-c", "features.multi_agent=false", "-c", "agents.enabled=false", "-c", "features.goals=false", "-c", "features.sleep_tool=false",
		"-c", "features.browser_use=false", "-c", "features.computer_use=false",
		"-c", "model_instructions_file=" + systemFile, "-c", "project_doc_max_bytes=0", "-c", "skills.include_instructions=false",
		"-c", "include_permissions_instructions=false", "-c", "include_environment_context=false",
	},
	Files:    map[string]string{systemFile: systemPrompt + "\n"},
	Overhead: 3000,
	Adds:     func(u User) string { return filepath.Join(codexFolder(u), "AGENTS.md") },
}
