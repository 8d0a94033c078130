package embed

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDownloadKeepsOnlyWhatHasTheRightChecksum(t *testing.T) {
	served := map[string]string{"vocab.txt": "words", "weights": "numbers"}
	model := Model{Repository: "maker/tiny"}
	for _, name := range []string{"vocab.txt", "weights"} {
		model.Files = append(model.Files, File{name, len(served[name]), fmt.Sprintf("%x", sha256.Sum256([]byte(served[name])))})
	}
	var asked []string
	t.Setenv("HF_ENDPOINT", serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.Path)
		content, ok := served[path.Base(r.URL.Path)]
		if !ok {
			http.NotFound(w, r)
		}
		fmt.Fprint(w, content)
	}))
	dir, reached := filepath.Join(t.TempDir(), "models", "tiny"), 0
	download := func() error {
		asked = nil
		return model.Download(t.Context(), dir, func(bytes int) { reached = bytes })
	}

	served["weights"] = "nUmbers"
	assert.ErrorContains(t, download(), "download weights: its checksum is not the one expected")
	delete(served, "weights")
	assert.ErrorContains(t, download(), "answered 404 Not Found")
	left, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "vocab.txt")}, left)

	served["weights"] = "numbers"
	require.NoError(t, download())
	assert.Equal(t, []string{"/maker/tiny/resolve/main/weights"}, asked)
	assert.Equal(t, model.Size(), reached)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "vocab.txt"), []byte("words, and more"), 0o600))
	require.NoError(t, download())
	assert.Equal(t, []string{"/maker/tiny/resolve/main/vocab.txt"}, asked)
}

func TestServerKeepsTheOrderAndWaitsOutALimit(t *testing.T) {
	requests := 0
	server, err := NewServer(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests++; requests == 2 {
			http.Error(w, "slow down", http.StatusTooManyRequests)
			return
		}
		var body struct {
			Model string
			Input []string
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&body))
		assert.Equal(t, "/v1/embeddings tiny Bearer k-123", r.URL.Path+" "+body.Model+" "+r.Header.Get("Authorization"))
		list := ""
		for i, text := range body.Input {
			list = fmt.Sprintf(`,{"index":%d,"embedding":[%s]}%s`, i, text, list)
		}
		fmt.Fprintf(w, `{"data":[%s]}`, list[1:])
	})+"/v1/embeddings/", "tiny", "k-123\n")
	require.NoError(t, err)
	server.pause = 0

	var texts []string
	var want [][]float32
	for i := range textsPerRequest + 3 {
		texts, want = append(texts, strconv.Itoa(i)), append(want, []float32{float32(i)})
	}
	vectors, err := server.Embed(t.Context(), texts)
	require.NoError(t, err)
	assert.Equal(t, want, vectors)
	assert.Equal(t, 3, requests)
}

func TestServerErrorsNameTheCause(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	for _, c := range []struct {
		status        int
		body, message string
	}{
		{http.StatusUnauthorized, `{"error":{"message":"k-123 is no key"}}`, "[key] is no key"},
		{http.StatusServiceUnavailable, "loading", "503"},
		{http.StatusTemporaryRedirect, "{}", "gave 0 vectors for 1 texts"},
		{http.StatusOK, `{"data":[]}`, "gave 0 vectors for 1 texts"},
	} {
		server, err := NewServer(serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		}), "", "k-123")
		require.NoError(t, err)
		server.pause = 0
		_, err = server.Embed(t.Context(), []string{"one"})
		assert.ErrorContains(t, err, c.message)
	}
}
