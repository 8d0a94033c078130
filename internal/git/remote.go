package git

import (
	"net/url"
	"path/filepath"
	"strings"
)

// Remote returns where the repository was cloned from, in the form that
// [Address] gives: its remote "origin", else its first remote, else "".
func (c Checkout) Remote() string {
	var section, found string
	for line := range strings.Lines(string(readFile(filepath.Join(c.Common, "config")))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = line
			continue
		}
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) != "url" || !strings.HasPrefix(section, `[remote "`) {
			continue
		}
		if found == "" || section == `[remote "origin"]` {
			found = strings.Trim(value, ` "`)
		}
	}
	if strings.HasPrefix(found, ".") {
		found = resolve(c.Main(), found)
	}
	return Address(found)
}

// Address reduces a remote's URL to "host/path", or to a folder, so that its
// ssh and https spellings are equal. Credentials are dropped.
func Address(remote string) string {
	var host, path string
	switch before, after, colon := strings.Cut(remote, ":"); {
	case filepath.IsAbs(remote):
		path = resolve("", remote)
	case strings.HasPrefix(after, "//"):
		parsed, err := url.Parse(remote)
		if err != nil {
			return ""
		}
		host, path = parsed.Hostname(), parsed.Path
	case colon:
		host, path = before[strings.LastIndexByte(before, '@')+1:], "/"+strings.TrimLeft(after, "/")
	default:
		return ""
	}
	path = strings.TrimSuffix(strings.TrimRight(path, "/"), ".git")
	return strings.ToLower(host) + strings.TrimRight(path, "/")
}
