package host

import (
	_ "embed" // for the plugins' shared part
	"encoding/json"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
)

// pluginStart is the part that each plugin starts with. It calls `mem hook`.
//
//go:embed plugins/start.ts
var pluginStart string

const pluginContextKey = "context"

// pluginCommand matches the line of a plugin that says how mem is started.
var pluginCommand = text.Pattern(`(?m)^(const memCommand: string\[\] = )(\[.*\]);$`)

// PluginFile returns the host's plugin, which starts mem with the given words.
func (s Setup) PluginFile(command []string) []byte {
	words, _ := json.Marshal(command) // Strings always encode.
	at := pluginCommand().FindStringSubmatchIndex(pluginStart)
	return []byte(pluginStart[:at[4]] + string(words) + pluginStart[at[5]:] + "\n" + s.Plugin)
}

// PluginCommand returns the words that a plugin was made with, or nil if the file is not one of mem's.
func PluginCommand(file []byte) (command []string) {
	if match := pluginCommand().FindSubmatch(file); match == nil || json.Unmarshal(match[2], &command) != nil {
		return nil
	}
	return command
}

func readPluginCall(input jsonscan.Value, _ User, c *Call) {
	c.Command, c.Output = input.Get("command").Str(), input.Get("output").Str()
}
