package host

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIsMemTool(t *testing.T) {
	for _, name := range []string{"mcp__mem__show", "mcp_mem_search", "mem__why", "mem.ask", "mem_resume"} {
		assert.True(t, IsMemTool(name), name)
	}
	for _, name := range []string{"Bash", "mcp__memory__read", "mem_usage", "memo"} {
		assert.False(t, IsMemTool(name), name)
	}
}
