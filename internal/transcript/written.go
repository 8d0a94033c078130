package transcript

import (
	"encoding/json"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// Written returns the text that an editing call puts into its files. It is as
// safe as a row's, but is not cut down to the start and the declarations.
func Written(tool string, arguments json.RawMessage) string {
	input, err := new(jsonscan.Parser).Parse(arguments)
	if err != nil {
		return ""
	}
	return cut{head: 24 << 10, middle: 4 << 10, notable: isDeclaration}.apply(describe(tool, input, "").text)
}
