package viewer

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/page.css
	style string
	//go:embed assets/page.js
	script string
)

// HTML returns a project's page. It only reads the store, and asks no model.
// The commands that it shows have the given flags, which choose the project.
func HTML(ctx context.Context, p *levels.Project, flags []string) ([]byte, error) {
	pg, err := gather(ctx, p)
	if err != nil {
		return nil, err
	}
	t, err := template.New("page.html").Funcs(functions(flags)).ParseFS(templates, "assets/*.html")
	if err != nil {
		return nil, err
	}
	var b strings.Builder
	if err := t.Execute(&b, pg); err != nil {
		return nil, err
	}
	// Escaping leaves the marks that reorder text, and a browser obeys them.
	return []byte(text.Printable(b.String())), nil
}

func functions(flags []string) template.FuncMap {
	return template.FuncMap{
		// These two are all that the page does not escape.
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		"policy": policy,

		"mem":    func(command string) string { return shell.Join(append([]string{"mem", command}, flags...)...) },
		"title":  render.Title,
		"spans":  spans,
		"base":   filepath.Base,
		"number": text.Number,
		"count": func(n int, noun string) string {
			return text.Number(n) + strings.TrimPrefix(text.Count(n, noun), strconv.Itoa(n))
		},
		"day":    func(t time.Time) string { return t.UTC().Format(time.DateOnly) },
		"minute": func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
	}
}

// policy lets the page use its own style and script, and nothing else.
func policy() string {
	return fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'", hashSource(style), hashSource(script))
}

// hashSource names an inline style or script as it stands in the finished page.
func hashSource(source string) string {
	sum := sha256.Sum256([]byte(text.Printable(source)))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
