package prose

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// AsksToResume reports whether a message asks to go on with earlier work.
func AsksToResume(message string) bool {
	return text.ContainsAny(strings.ToLower(message), "resum", "continu", "carry on", "pick up", "left off", "leave off")
}
