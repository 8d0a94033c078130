package wire

import (
	"encoding/json"
	"strings"
)

// image returns an image in the writer's form. Only a user's message can hold one.
func (w *Writer) image(p *Part) json.RawMessage {
	if _, form := classify(p.value); form == w.form {
		return rewrite(p.value, nil)
	}
	source := p.value.First("source", "image_url")
	url := source.Str() + source.Get("url").Str()
	if data := source.Get("data").Str(); data != "" {
		url = "data:" + source.Get("media_type").Str() + ";base64," + data
	}
	if url == "" || p.Of.Role != User {
		return quote("(image left out)")
	}
	if w.form == OpenAI {
		return object(member{"type", quote("image_url")}, member{"image_url", object(member{"url", quote(url)})})
	}
	members := []member{{"type", quote("url")}, {"url", quote(url)}}
	if inline, ok := strings.CutPrefix(url, "data:"); ok {
		mediaType, data, _ := strings.Cut(inline, ";base64,")
		members = []member{{"type", quote("base64")}, {"media_type", quote(mediaType)}, {"data", quote(data)}}
	}
	return object(member{"type", quote("image")}, member{"source", object(members...)})
}
