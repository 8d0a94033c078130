package jsonscan

import (
	"bytes"
	"encoding/json"
)

// Marshal is [json.Marshal], but leaves <, > and & as they are, so that grep finds code in what is written.
func Marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// MustMarshal is [Marshal] for a value that always encodes: strings, numbers, and JSON that is known to be valid.
func MustMarshal(v any) json.RawMessage {
	encoded, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}
